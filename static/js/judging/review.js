// A batch is not handed in, and its list is not trusted, while answers wait in this browser.

import { Courier, describeRefusals } from "./courier.js";
import { byId } from "./dom.js";
import { Outbox } from "./outbox.js";

const form = byId("hand-in");
const notice = byId("unsaved");
const outbox = new Outbox(form.dataset.sync);
const refusals = [];

function say(message) {
  notice.hidden = false;
  notice.textContent = message;
}

const courier = new Courier(form.dataset.sync, outbox, {
  onReply: (reply, refused) => refusals.push(...refused),
  onChange() {
    if (courier.trouble) say(`${courier.trouble.message} Some answers are still unsaved.`);
    else if (refusals.length) say(`${describeRefusals(refusals)} Reload to see what is stored.`);
    else if (!outbox.entries.length) location.reload();
  },
});

function deliver() {
  if (!outbox.entries.length) return false;
  say("Saving your last answers…");
  courier.send();
  return true;
}

form.addEventListener("submit", (event) => deliver() && event.preventDefault());
// The key that opened this page must not also hand the batch in.
form.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
deliver();
// The button starts disabled, or it could be pressed before this script guards it.
for (const button of form.querySelectorAll("button")) button.disabled = false;
form.querySelector("[data-focus]")?.focus();
