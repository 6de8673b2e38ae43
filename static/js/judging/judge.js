// The judging screen: moves between items, and hands answers to the outbox.

import { takeActiveMs } from "./clock.js";
import { Courier, describeRefusals } from "./courier.js";
import { Deck } from "./deck.js";
import { byId, onClick } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { offerInstructions, onKey } from "./keys.js";
import { Outbox } from "./outbox.js";
import * as view from "./view.js";

const { controls, at, first } = JSON.parse(byId("config").textContent);
const url = byId("desk").dataset.sync;
const comment = byId("comment");
const outbox = new Outbox(url);
const deck = new Deck(outbox);
const widget = (await import(`./${controls.widget}.js`)).mount(controls, submit);
const paper = byId("paper") && (await import("./paper.js"));

let current = null; // The item on screen, if there is one.
let position = -1; // Where the annotator is, or last was.
let awaited = null; // What to show once it arrives: a position, or "next".
let hasSaved = false;
let refusals = []; // On show until dismissed, since the next key may come at once.

const courier = new Courier(url, outbox, {
  request: () => ({
    after: position,
    have: deck.positions,
    want: [position - 1, position, position + 1].filter((near) => near >= 0),
  }),
  onReply(reply, refused, { after }) {
    // The PI has added or removed items, so the positions held here no longer name the same ones.
    if (reply.size !== deck.size) return location.reload();
    deck.take(reply, refused, { after, current });
    hasSaved ||= Object.keys(reply.receipts).length > refused.length;
    if (awaited === "next") advance();
    else if (awaited !== null) goTo(awaited);
    else if (!current && deck.nextOpen(position)) advance();
    else if (refused.some(({ answer }) => answer.key === current?.key)) show(current);
    if (refused.length) showRefusals([...refusals, ...refused]);
  },
  onChange: showStatus,
});

function showStatus() {
  const { answered, size } = deck;
  const unsaved = outbox.answers.length;
  view.showStatus({ answered, size, unsaved, trouble: courier.trouble, hasSaved });
}

function showRefusals(all) {
  refusals = all;
  view.showProblem(describeRefusals(all));
}

function show(item, byArrow = false) {
  [current, position, awaited] = [item, item.position, null];
  const draft = draftOf(item.key);
  comment.value = item.verdict?.comment ?? draft.comment ?? "";
  view.showItem(item);
  widget.show(item, draft.answer, byArrow);
  paper?.showInPaper(item);
}

function showNoItem(panel, awaiting) {
  [current, awaited] = [null, awaiting];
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
  const written = comment.value.trim();
  if (verdict && written !== verdict.comment && (written || verdict.value !== null)) {
    deck.answer(current, { ...verdict, comment: written }, takeActiveMs());
  }
  const unsent = !verdict && written ? written : undefined;
  keepDraft(current.key, { comment: unsent, answer: widget.draft() });
}

function step(by) {
  leave();
  const wanted = current || typeof awaited === "number" ? position + by : position;
  if (wanted >= deck.size) advance();
  else goTo(Math.max(0, wanted < 0 && !current ? deck.size - 1 : wanted));
  sync();
}

function submit({ value, correction = null }) {
  if (!current) return;
  const wasReason = current.verdict?.value === null && comment.value === current.verdict.comment;
  const written = wasReason && value !== null ? "" : comment.value.trim();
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
  view.showMarks(current);
  sync();
}

function askWhyNot() {
  byId("cannot-reason").value = comment.value;
  byId("cannot-dialog").showModal();
}

byId("cannot-dialog").addEventListener("submit", (event) => {
  if (event.submitter.value !== "save") return;
  event.preventDefault();
  byId("cannot-dialog").close();
  comment.value = byId("cannot-reason").value;
  submit({ value: null });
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

const tools = { flag, comment: () => comment.focus(), cannot: askWhyNot };
byId("back").addEventListener("click", () => step(-1));
byId("skip").addEventListener("click", () => step(1));
onClick(byId("dismiss"), () => showRefusals([]));
onClick(byId("flag"), flag);
onClick(byId("cannot"), askWhyNot);
offerInstructions();

onKey((key) => {
  if (courier.trouble?.isStopped) return false;
  if (current && widget.press(key)) return true;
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

deck.take(first, [], { after: at ?? -1 });
if (at === null) advance();
else goTo(at);
// The item's number has done its work; a reload should resume, not come back here.
history.replaceState(null, "", location.pathname);
sync();
document.body.dataset.ready = "";
