// The judging screen: moves between items, and hands answers to the outbox.

import { takeActiveMs } from "./clock.js";
import { splitReason, withReason } from "./comments.js";
import { Courier } from "./courier.js";
import { Deck } from "./deck.js";
import { byId, onClick, scrollTexts } from "./dom.js";
import { draftOf, editsOf, keepDraft, markAsEdit } from "./drafts.js";
import { offerInstructions, onKey } from "./keys.js";
import { Outbox } from "./outbox.js";
import { describeRefusals } from "./unsaved.js";
import * as view from "./view.js";

const { controls, at, first } = JSON.parse(byId("config").textContent);
const { sync: url, owner } = byId("desk").dataset;
const comment = byId("comment");
const outbox = new Outbox(url, owner);
const deck = new Deck(outbox);
const widget = (await import(`./${controls.widget}.js`)).mount(controls, submit);
const paper = byId("paper") && (await import("./paper.js"));

let current = null; // The item on screen, if there is one.
let position = -1; // Where the annotator is, or last was.
let awaited = null; // What to show once it arrives: a position, or "next".
let hasSaved = false;
let isRevisit = false; // Whether the item on screen was gone to, and is not simply the next.
let drawn = {}; // Its verdict and comment, as they were put on screen.

const courier = new Courier(url, outbox, {
  request: () => ({
    after: position,
    // It may have been changed elsewhere since this tab was sent it.
    have: deck.positions.filter((held) => held !== position || !(isRevisit || current?.verdict)),
    want: [position - 1, position, position + 1].filter((near) => near >= 0),
  }),
  onReply(reply, { after }, wasSaved) {
    // The PI has added or removed items, so the positions held here no longer name the same ones.
    if (reply.size !== deck.size) return location.reload();
    take(reply, after);
    hasSaved ||= wasSaved;
    if (awaited === "next") advance();
    else if (awaited !== null) goTo(awaited);
    else if (!current && deck.nextOpen(position)) advance();
    else if (current && JSON.stringify(current.verdict) !== drawn.verdict) redraw();
  },
  onChange: showStatus,
});

function take(reply, after) {
  deck.take(reply, { after, current });
  for (const item of deck.answeredItems) markAsEdit(item, url, owner);
}

const typedComment = () => (comment.value.trim() === drawn.comment ? undefined : comment.value.trim());
const editsElsewhere = () => editsOf(url).filter(({ key }) => key !== current?.key);

function showStatus() {
  const { answered, size } = deck;
  const { trouble, refusals } = courier;
  const waiting = outbox.entries;
  const isEdited = Boolean(current?.verdict) && (widget.draft() ?? typedComment()) !== undefined;
  const isWaiting = Boolean(trouble) && waiting.some(({ key }) => key === current?.key);
  const others = editsElsewhere();
  view.showStatus({ answered, size, waiting, edits: others.length + isEdited, trouble, hasSaved });
  view.showMarks(current, { isEdited, isWaiting });
  view.showEdits(others);
  view.showProblem(describeRefusals(refusals.entries));
}

function show(item, byArrow = false) {
  [current, position, awaited, isRevisit] = [item, item.position, null, byArrow];
  const draft = draftOf(item.key);
  noteDrawn();
  // A note on a skipped item does not take the place of a comment made elsewhere.
  const kept = draft.comment?.includes(drawn.comment) ? "" : drawn.comment;
  comment.value = [kept, draft.comment].filter(Boolean).join("; ");
  view.showItem(item);
  widget.show(item, draft.answer, byArrow);
  paper?.showInPaper(item);
}

function noteDrawn() {
  comment.value = current.verdict?.comment.replace(/[\r\n]+/g, " ") ?? "";
  drawn = { verdict: JSON.stringify(current.verdict), comment: comment.value.trim() };
}

function redraw() {
  keepTyped();
  show(current, true);
}

function keepTyped() {
  if (!current) return;
  keepDraft(current.key, { comment: typedComment() || undefined, answer: widget.draft() });
  if (current.verdict) markAsEdit(current, url, owner);
}

function showNoItem(panel, awaiting) {
  [current, awaited, isRevisit] = [null, awaiting, false];
  document.activeElement.blur();
  view.showPanel(panel);
}

function advance() {
  const next = deck.nextOpen(position);
  if (next) show(next);
  else if (deck.answered < deck.size) showNoItem("waiting", "next");
  else showNoItem("finished", null);
}

function goTo(wanted) {
  position = wanted;
  if (deck.at(wanted)) show(deck.at(wanted), true);
  else showNoItem("waiting", wanted);
}

// Keeps what was typed. A comment on an answered item is part of its answer, so is saved as one.
function leave() {
  if (!current) return;
  const { verdict } = current;
  const written = typedComment();
  if (verdict && written !== undefined) {
    // "Cannot judge" needs its reason, which is put back.
    const isAllowed = written || verdict.value !== null;
    if (isAllowed) deck.answer(current, { ...verdict, comment: written }, takeActiveMs());
    noteDrawn();
  }
  keepTyped();
}

function step(by) {
  leave();
  const wanted = current || typeof awaited === "number" ? position + by : position;
  if (wanted >= deck.size) advance();
  else goTo(Math.max(0, wanted < 0 && !current ? deck.size - 1 : wanted));
  sync();
}

function noteAndReason() {
  const written = comment.value.trim();
  const hasReason = current.verdict?.value === null && typedComment() === undefined;
  return hasReason ? splitReason(written) : { note: written, reason: "" };
}

function submit({ value, correction = null, reason }) {
  if (!current) return;
  const { note } = noteAndReason();
  const written = value === null ? withReason(note, reason) : note;
  deck.answer(current, { value, correction, comment: written }, takeActiveMs());
  keepDraft(current.key, {});
  advance();
  sync();
}

function sync() {
  showStatus();
  courier.send();
}

function flag() {
  deck.flag(current);
  sync();
}

function askWhyNot() {
  const { note, reason } = noteAndReason();
  Object.assign(byId("cannot-reason"), { value: reason, required: !note });
  byId("cannot-note").textContent = note && `Your comment is kept, and may serve as the reason: “${note}”`;
  byId("cannot-dialog").showModal();
}

byId("cannot-dialog").addEventListener("submit", (event) => {
  if (event.submitter.value !== "save") return;
  event.preventDefault();
  byId("cannot-dialog").close();
  submit({ value: null, reason: byId("cannot-reason").value.trim() });
});

comment.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.stopPropagation();
  comment.blur();
});
comment.addEventListener("change", () => (leave(), sync()));
addEventListener("pagehide", leave);
addEventListener("beforeunload", (event) => outbox.isFragile && event.preventDefault());
// Another tab may have delivered this one's answers.
addEventListener("storage", showStatus);
addEventListener("focus", () => current?.verdict && sync());
// Any of these may have been an edit.
for (const type of ["input", "keydown", "click"]) addEventListener(type, () => (keepTyped(), showStatus()));

const tools = { flag, comment: () => comment.focus(), cannot: askWhyNot };
byId("back").addEventListener("click", () => step(-1));
byId("skip").addEventListener("click", () => step(1));
onClick(byId("dismiss"), () => courier.refusals.clear());
onClick(byId("discard-edit"), () => (keepDraft(current.key, {}), show(current, true)));
// Pressing it must not take the focus from the comment box, which would save the comment.
byId("discard-edit").addEventListener("mousedown", (event) => event.preventDefault());
onClick(byId("show-edit"), () => {
  leave();
  goTo(Math.min(deck.size - 1, ...editsElsewhere().map((edit) => edit.position)));
  sync();
});
onClick(byId("flag"), flag);
onClick(byId("cannot"), askWhyNot);
offerInstructions();

onKey((key) => {
  if (courier.trouble?.isStopped) return false;
  if (current && (widget.press(key) || scrollTexts(key))) return true;
  const actions = { ArrowLeft: () => step(-1), Backspace: () => step(-1) };
  if (current) {
    actions.ArrowRight = () => step(1);
    for (const [tool, toolKey] of Object.entries(controls.tools)) actions[toolKey] = tools[tool];
  } else if (awaited === null) {
    actions.Enter = () => byId("review").click();
  }
  actions[key]?.();
  return key in actions;
});

take(first, at ?? -1);
if (at === null) advance();
else goTo(at);
// The item's number has done its work; a reload should resume, not come back here.
history.replaceState(null, "", location.pathname);
sync();
document.body.dataset.ready = "";
