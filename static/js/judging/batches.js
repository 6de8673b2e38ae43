// The server's counts leave out what is still waiting in this browser, or can no longer be sent.

import { Courier, NOT_YOURS, refusalsOf } from "./courier.js";
import { byId, make } from "./dom.js";
import { allEdits, editsOf, keepDraft } from "./drafts.js";
import { Outbox, storedNames } from "./outbox.js";
import * as words from "./unsaved.js";

const { owner, only } = byId("unsent").dataset;
const listed = new Map([...document.querySelectorAll("[data-sync]")].map((one) => [one.dataset.sync, one]));
const stored = storedNames().flatMap((name) => name.match(/^nlpgen:(?:refused:)?(\/.+\/):/)?.[1] ?? []);

function report(url) {
  const link = listed.get(url);
  const { title, held } = link?.dataset ?? {};
  const [outbox, refusals] = [new Outbox(url, owner), refusalsOf(url, owner)];
  const unsaved = () => [...outbox.entries, ...editsOf(url)];
  const owners = [...unsaved(), ...refusals.entries].map((entry) => entry.owner);
  if (!link && owners.some((other) => other && other !== owner)) return;
  const box = byId("unsent").appendChild(make("div"));

  function discard() {
    if (!confirm(`Discard ${words.countUnsaved(unsaved())} for good?`)) return;
    outbox.clear();
    for (const { key } of editsOf(url)) keepDraft(key, {});
    draw();
  }

  function describe(entries) {
    const lost = `Not saved: ${words.whichItems(entries)}`;
    const kept = `This browser is keeping ${words.countUnsaved(entries)}`;
    const written = words.whatWasWritten(entries);
    if (link) return `${lost} of “${title}”. ${held} ${kept} in case the batch opens again.${written}`;
    // With no owner recorded, what was written may be someone else's.
    if (!owners.includes(owner)) return `${lost}. ${NOT_YOURS} ${kept}.`;
    return `${lost} of a batch that is no longer yours. ${kept}, which cannot be sent.${written}`;
  }

  function draw() {
    const entries = unsaved();
    const notices = [];
    if (link && !held) {
      link.hidden = !entries.length;
      link.textContent = `${editsOf(url).length ? "See" : "Send"} ${words.countUnsaved(entries)}`;
    } else if (entries.length) {
      notices.push(words.notice("warning", describe(entries), words.linkButton("Discard", discard)));
    }
    if (refusals.entries.length) {
      const refused = `${link ? `“${title}”: ` : ""}${words.describeRefusals(refusals.entries)}`;
      const dismiss = words.linkButton("Dismiss", () => (refusals.clear(), draw()));
      notices.push(words.notice("error", refused, dismiss));
    }
    // A screen reader announces an alert again whenever it is drawn.
    const text = notices.map(({ textContent }) => textContent).join("");
    if (text !== box.textContent) box.replaceChildren(...notices);
  }

  // Some may be stored already, with only their receipts lost.
  if (held && outbox.entries.length) new Courier(url, outbox, { onChange: draw }).send();
  else draw();
}

for (const url of new Set([...stored, ...allEdits().map((edit) => edit.url)])) {
  if (!only || url.startsWith(only)) report(url);
}
