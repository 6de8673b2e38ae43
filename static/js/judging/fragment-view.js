// Draws a cut sentence, and the table of its fragments' tags.

import { byId, make } from "./dom.js";

/** Swaps the sentence on screen for the same words, each in an element of its own. */
export function showWords(words) {
  const spans = words.map((word) => make("span", { className: "word" }, `${word} `));
  byId("inputs").querySelector("[data-judged]").lastChild.replaceChildren(...spans);
  return spans;
}

// Only attributes change, so a screen reader does not read the item out again at every key.
export function markWords(spans, cutting, active) {
  const isSplit = cutting.fragments.length > 1;
  spans.forEach((span, word) => {
    const place = cutting.placeOf(word);
    if (isSplit && cutting.isCut(word)) span.dataset.number = place + 1;
    else delete span.dataset.number;
    span.classList.toggle("lit", isSplit && place === active);
    span.classList.toggle("cuttable", place === active && !cutting.isCut(word));
  });
}

function tagCell({ title, options, default: usual }, tags) {
  const named = tags.map((tag) => {
    const { words } = options.find(({ value }) => value === tag);
    return words ? `${tag} ${words}` : tag;
  });
  const className = !tags.length ? "missing" : tags.join() === usual ? "usual" : "";
  const cell = make("td", { className }, named.join(", ") || "?");
  cell.dataset.title = title;
  return cell;
}

/** `heading(place, ...label)` gives what stands in a row's first cell. */
export function tagTable(cutting, heading = (place, ...label) => label) {
  const { dimensions, fragments } = cutting;
  const isSplit = fragments.length > 1;
  const titles = [...(isSplit ? ["Fragment"] : []), ...dimensions.map(({ title }) => title)];
  const rows = fragments.map(({ tags }, place) => {
    const row = make("tr", {}, ...dimensions.map((one, at) => tagCell(one, tags[at])));
    const label = [make("b", {}, place + 1), " ", make("span", {}, cutting.textOf(place))];
    if (isSplit) row.prepend(make("th", { scope: "row" }, make("div", {}, ...heading(place, ...label))));
    return row;
  });
  const head = make("tr", {}, ...titles.map((title) => make("th", { scope: "col" }, title)));
  return make("table", { className: "tag-table" }, make("thead", {}, head), make("tbody", {}, ...rows));
}
