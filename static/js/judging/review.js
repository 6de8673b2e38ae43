// A batch is not handed in, and its list is not trusted, while changes wait in this browser.

import { Courier } from "./courier.js";
import { byId, make } from "./dom.js";
import { editsOf, keepDraft, markAsEdit } from "./drafts.js";
import { Outbox, storedNames } from "./outbox.js";
import { describeRefusals, linkButton, notice } from "./unsaved.js";

const form = byId("hand-in");
const { sync: url, judge, owner } = form.dataset;
const answered = JSON.parse(byId("answered-positions").textContent);
const outbox = new Outbox(url, owner);

function say(...parts) {
  byId("unsaved").hidden = false;
  byId("unsaved").replaceChildren(...parts);
}

const courier = new Courier(url, outbox, {
  onChange() {
    const { trouble } = courier;
    const signIn = make("a", { href: `/sign-in/?next=${location.pathname}` }, "Sign in again");
    if (trouble) say(`${trouble.message} Some answers are still unsaved. `, trouble.mustSignIn ? signIn : "");
    else if (!outbox.entries.length) location.reload();
  },
});

function deliver() {
  if (!outbox.entries.length) return false;
  say("Saving your last answers…");
  courier.send();
  return true;
}

function editNotice({ key, position }) {
  const item = `item ${position + 1}`;
  return notice(
    "warning",
    `Your edit of ${item} is not saved, and is not in this list. Before you hand in,`,
    make("a", { href: `${judge}?item=${position + 1}` }, `open ${item} to save it`),
    "or",
    linkButton("discard the edit", () => (keepDraft(key, {}), showNotices())),
  );
}

function showNotices() {
  for (const key of storedNames().map((name) => name.replace(/^draft:/, ""))) {
    if (Object.hasOwn(answered, key)) markAsEdit({ key, position: answered[key] }, url, owner);
  }
  const notices = editsOf(url).map(editNotice);
  if (courier.refusals.entries.length) {
    const dismiss = linkButton("Dismiss", () => (courier.refusals.clear(), showNotices()));
    notices.push(notice("error", describeRefusals(courier.refusals.entries), dismiss));
  }
  byId("unsent").replaceChildren(...notices);
}

form.addEventListener("submit", (event) => {
  showNotices();
  if (!deliver() && !editsOf(url).length) return;
  event.preventDefault();
  byId("unsent").querySelector("a")?.focus();
});
showNotices();
deliver();
// The button starts disabled, or it could be pressed before this script guards it.
const button = form.querySelector("button");
if (button) {
  button.disabled = false;
  // Enter saves an answer and opens this page, so it takes a Tab to reach the button.
  form.focus();
}
