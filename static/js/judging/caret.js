// Chooses a gap between two words without a mouse. It is a slider, so that a screen reader says
// where it is and a finger can drag it.

import { keyButton, make } from "./dom.js";

const ENDS_A_CLAUSE = /[,;:–—]$/;
const IN_BRACKETS = /[([][^)\]]*$/;

export function caret(onChoose, onClose) {
  const slider = make("input", { type: "range", min: 1, ariaLabel: "Where to cut" });
  const confirm = keyButton({ name: "Cut", keys: ["Enter"] }, choose);
  const cancel = keyButton({ name: "Cancel", keys: ["Esc"] }, close);
  const help = "← → a word, ↑ ↓ a clause, or type the first letters of the word to cut before.";
  const element = make("div", { className: "caret-bar", hidden: true }, slider, confirm, cancel);
  element.append(make("p", { className: "help" }, help));
  let cutting, spans, typed;

  function moveTo(word) {
    slider.value = word;
    const at = slider.valueAsNumber;
    const verb = cutting.isCut(at) ? "Join" : "Cut";
    slider.ariaValueText = `${verb} before “${cutting.words.slice(at, at + 3).join(" ")}”`;
    confirm.querySelector("strong").textContent = verb;
    spans.forEach((span, place) => span.classList.toggle("caret", place === at));
    spans[at].scrollIntoView({ block: "nearest" });
  }

  /** The nearest gap that passes `test`, from `from` onwards or backwards, and round again. */
  function find(from, by, test) {
    const { length } = cutting.words;
    const round = cutting.words.map((_, steps) => (from + by * steps + length) % length);
    return round.find((word) => word > 0 && test(word));
  }

  // A comma inside brackets is most often a citation's.
  function opensClause(word) {
    const before = cutting.words.slice(0, word).join(" ");
    return cutting.isCut(word) || (ENDS_A_CLAUSE.test(before) && !IN_BRACKETS.test(before));
  }

  const opensWith = (letters) => (word) =>
    [cutting.words[word], cutting.words[word].replace(/^\p{P}+/u, "")].some((spelling) =>
      spelling.toLowerCase().startsWith(letters),
    );

  // A letter goes on spelling the word if it can, and otherwise starts another.
  function spell(letter) {
    const at = slider.valueAsNumber;
    const further = find(at, 1, opensWith(typed + letter));
    typed = further ? typed + letter : letter;
    return further ?? find(at + 1, 1, opensWith(letter));
  }

  function choose() {
    close();
    onChoose(slider.valueAsNumber);
  }

  function close() {
    if (element.hidden) return;
    element.hidden = true;
    slider.blur();
    for (const span of spans) span.classList.remove("caret");
    onClose();
  }

  slider.addEventListener("input", () => ((typed = ""), moveTo(slider.valueAsNumber)));
  element.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation();
    const by = { ArrowUp: -1, ArrowDown: 1 }[key];
    const at = slider.valueAsNumber;
    if (key === "Escape" || key === "Backspace") close();
    else if (event.target !== slider) return;
    else if (key === "Enter") event.repeat || choose();
    else if (by) (typed = ""), moveTo(find(at + by, by, opensClause) ?? at);
    else if (key.length === 1) moveTo(spell(key.toLowerCase()) ?? at);
    else return;
    event.preventDefault();
  });

  return {
    element,
    close,
    /** At the first break between clauses after the word `from`, which is the likeliest place. */
    open(shown, shownSpans, from) {
      [cutting, spans, typed] = [shown, shownSpans, ""];
      slider.max = cutting.words.length - 1;
      slider.dir = getComputedStyle(spans[0]).direction;
      element.hidden = false;
      const isLikely = (word) => word > from && opensClause(word) && !cutting.isCut(word);
      moveTo(find(from, 1, isLikely) ?? from + 1);
      slider.focus();
    },
  };
}
