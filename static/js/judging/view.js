// Draws the judging screen. It decides nothing.

import { bodyOf, byId, revealSubject, showInputs } from "./dom.js";
import { countUnsaved, whichItems } from "./unsaved.js";

// A screen reader announces an alert again whenever its text is set.
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showItem(item) {
  showInputs(item.inputs);
  byId("number").textContent = `Item ${(item.position + 1).toLocaleString()}`;
  if (item.model) {
    byId("model-words").textContent = item.model.words;
    const { reasoning: text, dir, html } = item.model;
    byId("reasoning").replaceChildren(text ? bodyOf({ text, dir, html }) : "No reasoning was recorded.");
  }
  showMarks(item);
  showPanel("item");
  revealSubject();
}

export function showMarks(item, { isEdited = false, isWaiting = false } = {}) {
  byId("flagged").hidden = !item?.flagged;
  byId("answered-before").hidden = !item?.verdict || isEdited || isWaiting;
  byId("not-saved").hidden = !isEdited && !isWaiting;
  say(byId("not-saved"), isEdited ? "Edit not saved" : "Not saved yet");
  byId("discard-edit").hidden = !isEdited;
  byId("flag").ariaPressed = Boolean(item?.flagged);
  byId("cannot").ariaPressed = item?.verdict?.value === null;
}

export function showPanel(name) {
  for (const panel of ["item", "finished", "waiting"]) byId(panel).hidden = panel !== name;
  const isEmpty = name !== "item";
  byId("workspace").hidden = isEmpty;
  const controls = document.querySelectorAll("#answers button, #comment, #flag, #cannot, #skip");
  for (const control of controls) control.disabled = isEmpty;
  if (!isEmpty) return;
  byId("number").textContent = byId("comment").value = "";
  for (const button of byId("answers").children) button.ariaPressed = false;
  byId("correction")?.replaceChildren();
  showMarks(null);
  if (name === "finished") byId("review").focus();
}

export function showProblem(message) {
  byId("problem").hidden = !message;
  say(byId("problem").firstElementChild, message);
}

export function showEdits(edits) {
  byId("edits").hidden = !edits.length;
  if (edits.length) say(byId("edits").firstElementChild, `Edited but not saved: ${whichItems(edits)}.`);
}

export function showStatus({ answered, size, waiting, edits, trouble, hasSaved }) {
  const unsaved = waiting.length + edits;
  Object.assign(byId("progress"), { max: size, value: answered });
  byId("answered").textContent = `${answered.toLocaleString()} of ${size.toLocaleString()} answered`;
  const state = byId("save-state");
  state.dataset.state = !unsaved ? "saved" : trouble || edits ? "unsaved" : "saving";
  const words = { saved: hasSaved ? "Saved" : "", unsaved: `${unsaved} unsaved`, saving: "Saving…" };
  state.textContent = words[state.dataset.state];

  const notice = byId("trouble");
  notice.hidden = !trouble;
  byId("still-open").hidden = Boolean(trouble?.isStopped);
  byId("dock").inert = byId("workspace").inert = Boolean(trouble?.isStopped);
  if (!trouble) return;
  const until = trouble.isStopped ? "" : ` until ${waiting.length === 1 ? "it" : "they"} can be sent`;
  const kept = waiting.length ? ` This browser is keeping ${countUnsaved(waiting)}${until}.` : "";
  say(notice.firstElementChild, trouble.message + kept);
  byId("sign-in").hidden = !trouble.mustSignIn;
  byId("leave").hidden = !trouble.isStopped;
}
