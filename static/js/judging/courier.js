// Carries the outbox to the server, one request at a time, and keeps trying until it gets there.

import { Outbox } from "./outbox.js";

const MOST_AT_ONCE = 100;
const TIMEOUT_MS = 30000;
const LONGEST_WAIT_MS = 8000;
export const NOT_YOURS = "This batch is no longer yours, or someone else has signed in to this browser.";

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
// Half a surrogate pair or a NUL would make the server refuse every answer behind it.
const storable = (_, value) =>
  typeof value === "string" ? value.replace(/[\0\p{Surrogate}]/gu, "") : value;

// Refused answers are kept until they are dismissed, so that no reload hides them.
export const refusalsOf = (url, owner) => new Outbox(`refused:${url}`, owner);

export class Courier {
  // `trouble` is null while all is well, else { message, mustSignIn, isStopped }.
  trouble = null;
  #busy = false;
  #again = false;
  #timer;
  #wait = 500;

  constructor(url, outbox, { request = () => ({}), onReply = () => {}, onChange }) {
    Object.assign(this, { url, outbox, request, onReply, onChange });
    this.refusals = refusalsOf(url, outbox.owner);
    addEventListener("online", () => this.send());
    addEventListener("focus", () => this.trouble && this.send());
  }

  async send() {
    this.#again = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const waiting = this.outbox.entries;
    this.trouble = await this.#deliver(waiting.slice(0, MOST_AT_ONCE));
    this.#busy = false;
    this.onChange();
    if (this.trouble) {
      this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT_MS);
      this.#timer = setTimeout(() => this.send(), this.#wait);
    } else {
      this.#wait = 500;
      if (this.#again || waiting.length > MOST_AT_ONCE) this.send();
    }
  }

  async #deliver(entries) {
    const answers = entries.filter((entry) => "revision" in entry);
    const flags = entries.filter((entry) => "flagged" in entry);
    const request = this.request();
    const body = { ...request, answers, flags: {} };
    for (const { key, flagged } of flags) body.flags[key] = flagged;
    let response, reply;
    try {
      response = await fetch(this.url, {
        method: "POST",
        headers: {
          Accept: "application/json",
          "Content-Type": "application/json",
          "X-CSRFToken": csrfToken(),
        },
        body: JSON.stringify(body, storable),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      reply = await response.json().catch(() => ({}));
    } catch {
      return { message: "There is no connection to the server." };
    }
    if ([401, 403].includes(response.status)) {
      return { message: "Your sign-in has expired.", mustSignIn: true };
    }
    if (response.status === 404) return { message: NOT_YOURS, isStopped: true };
    if (!reply.receipts) return { message: reply.error ?? "The server is not answering properly." };
    const settled = answers.filter(({ id }) => id in reply.receipts);
    for (const answer of settled) this.#settle(answer, reply.receipts[answer.id]);
    const savedFlags = reply.is_final ? [] : flags;
    for (const { id } of savedFlags) this.outbox.remove(id);
    const hasSaved = savedFlags.length > 0 || settled.some(({ id }) => !reply.receipts[id].error);
    this.onReply(reply, request, hasSaved);
    return reply.stop ? { message: reply.stop, isStopped: true } : null;
  }

  // Only an item's last answer says whether it stands.
  #settle(answer, { error }) {
    for (const { id, key } of this.refusals.entries) if (key === answer.key) this.refusals.remove(id);
    if (error) this.refusals.add({ ...answer, error });
    this.outbox.remove(answer.id);
  }
}
