// A widget: cuts the sentence between words, and tags each fragment.

import { caret } from "./caret.js";
import { Cutting } from "./cutting.js";
import { byId, keyButton, make, onClick, subjectOf } from "./dom.js";
import { markWords, showWords, tagTable } from "./fragment-view.js";

const WHOLE = "The whole sentence. Click a word to cut before it.";
const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export function mount({ dimensions }, submit) {
  let cutting, spans, active, untouched;
  let cuts = []; // The words before which this visit has cut, in the order that it did.
  let warned = null; // A fragment whose cut changes no tag, once the annotator has been told.

  const tagButtons = dimensions.flatMap(({ options }, dimension) =>
    options.map((option) => {
      const button = keyButton(option, () => choose(dimension, option.value));
      return { ...option, dimension, button };
    }),
  );
  const rows = dimensions.map(({ title, multiple }, at) => {
    const own = tagButtons.filter(({ dimension }) => dimension === at).map(({ button }) => button);
    const hint = multiple ? [" ", make("small", {}, "one or more")] : [];
    const label = make("span", { className: "dimension", ariaHidden: "true" }, title, ...hint);
    return make("div", { role: "group", ariaLabel: label.textContent }, label, make("div", {}, ...own));
  });
  const palette = make("div", { className: "palette" }, ...rows);
  const list = make("div", { className: "fragment-list" });
  const prompt = make("p", { className: "prompt" });
  const spoken = make("p", { className: "unseen", role: "status" });
  const gap = caret(toggleCut, () => (palette.inert = false));
  const cutButton = keyButton({ name: "Cut", keys: ["/"] }, openCaret);
  const nextButton = keyButton({ name: "Save and go on", keys: ["Enter"] }, proceed);
  cutButton.className = "lesser";
  byId("workspace").replaceChildren(list, prompt, make("div", { className: "tagging" }, palette, gap.element), spoken);
  byId("answers").replaceChildren(cutButton, nextButton);

  byId("inputs").addEventListener("click", (event) => {
    const word = spans.indexOf(event.target);
    if (word < 0 || event.detail > 1 || !getSelection().isCollapsed) return;
    const isCutting = !gap.element.hidden;
    gap.close();
    if (!isCutting && cutting.placeOf(word) !== active) select(cutting.placeOf(word));
    else if (word > 0) toggleCut(word);
  });

  const firstUntagged = () => cutting.fragments.findIndex((_, at) => cutting.missing(at).length);
  const lacking = () => listed(cutting.missing(active).map(({ title }) => title.toLowerCase()));
  const isSplit = () => cutting.fragments.length > 1;

  function heading(place, ...label) {
    const pick = make("button", { type: "button", className: "pick" }, ...label);
    const join = make("button", { type: "button", className: "small" }, "Join");
    join.ariaLabel = `Join fragment ${place + 1} to fragment ${place}`;
    return place ? [pick, onClick(join, () => toggleCut(cutting.fragments[place].start))] : [pick];
  }

  function drawList() {
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...(isSplit() ? [tagTable(cutting, heading)] : []));
    list.querySelectorAll("tbody tr").forEach((row, place) => {
      row.addEventListener("click", (event) => event.target.matches(".small") || select(place));
      if (place !== active) return;
      row.ariaCurrent = "true";
      row.scrollIntoView({ block: "nearest" });
      // So that the Tab key goes on from here. Enter still moves on, as the row is no button.
      if (hadFocus) Object.assign(row, { tabIndex: -1 }).focus();
    });
  }

  function draw(problem = "") {
    const { tags, suggested } = cutting.fragments[active];
    markWords(spans, cutting, active);
    for (const { button, dimension, value } of tagButtons) {
      button.ariaPressed = tags[dimension].includes(value);
      button.classList.toggle("suggested", suggested[dimension]);
    }
    rows.forEach((row, at) => row.classList.toggle("missing", Boolean(problem) && !tags[at].length));
    const whose = `Fragment ${active + 1} of ${cutting.fragments.length}`;
    prompt.textContent = problem || (isSplit() ? whose : WHOLE);
    prompt.classList.toggle("problem", Boolean(problem));
    const isNext = !cutting.missing(active).length && firstUntagged() >= 0;
    nextButton.querySelector("strong").textContent = isNext ? "Next fragment" : "Save and go on";
    drawList();
    if (problem) spoken.textContent = problem;
    else warned = null;
  }

  function select(place) {
    if (!cutting.fragments[place]) return;
    gap.close();
    active = place;
    if (cutting.missing(place).length) cutting.inherit(place);
    draw();
    const { start } = cutting.fragments[place];
    const end = cutting.fragments[place + 1]?.start ?? spans.length;
    for (const word of [end - 1, start]) spans[word].scrollIntoView({ block: "nearest" });
    const tags = cutting.fragments[place].tags.map(
      (own, at) => `${dimensions[at].title} ${listed(own) || "not chosen"}.`,
    );
    spoken.textContent = `Fragment ${place + 1}: ${cutting.textOf(place)} ${tags.join(" ")}`;
  }

  function choose(dimension, tag) {
    cutting.choose(active, dimension, tag);
    draw();
    const own = cutting.fragments[active].tags[dimension];
    spoken.textContent = `${dimensions[dimension].title} ${listed(own) || "not chosen"}`;
  }

  function toggleCut(word) {
    const place = cutting.placeOf(word);
    if (cutting.isCut(word)) {
      cutting.join(place);
      select(place - 1);
    } else {
      cutting.cut(word);
      cuts.push(word);
      select(cutting.missing(place).length ? place : place + 1);
    }
  }

  // With no cut to undo, Backspace goes back an item, as it does on every other screen.
  function undoCut() {
    if (!isSplit()) return false;
    toggleCut(cuts.findLast(cutting.isCut) ?? cutting.fragments.at(-1).start);
    return true;
  }

  function openCaret() {
    if (cutting.words.length < 2) return draw("A single word cannot be cut.");
    palette.inert = true;
    gap.open(cutting, spans, cutting.fragments[active].start);
  }

  function proceed() {
    gap.close();
    if (cutting.missing(active).length) return draw(`Choose the ${lacking()} first.`);
    if (firstUntagged() >= 0) return select(firstUntagged());
    const same = cutting.fragments.findIndex((_, place) => cutting.repeatsTags(place));
    if (same < 0 || same === warned) return submit({ value: cutting.answer });
    [active, warned] = [same, same];
    draw(`Fragments ${same} and ${same + 1} have the same tags. Change one, join them, or save again.`);
  }

  const actions = {
    "/": openCaret,
    Enter: proceed,
    Escape: gap.close,
    ArrowUp: () => select(active - 1),
    ArrowDown: () => select(active + 1),
    Delete: () => isSplit() && toggleCut(cutting.fragments[active || 1].start),
  };

  return {
    show(item, draft) {
      gap.close();
      cuts = [];
      cutting = new Cutting(dimensions, subjectOf(item), item.verdict?.value);
      untouched = JSON.stringify(cutting.fragments);
      cutting.fragments = draft ?? cutting.fragments;
      spans = showWords(cutting.words);
      active = Math.max(0, firstUntagged());
      spoken.textContent = "";
      draw();
    },
    draft: () => (JSON.stringify(cutting.fragments) === untouched ? undefined : cutting.fragments),
    press(key) {
      if (key === "Backspace") return undoCut();
      const tag = tagButtons.find(({ keys }) => keys.includes(key));
      if (tag) choose(tag.dimension, tag.value);
      else actions[key]?.();
      return Boolean(tag) || key in actions;
    },
  };
}
