export const byId = (id) => document.getElementById(id);
const scrollers = () => document.querySelectorAll(".stage, .inputs, .reasoning, .lead, .pair > .text");

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The second click of a double click would otherwise answer an item that has not been read.
export function onClick(button, action) {
  button.addEventListener("click", (event) => {
    if (event.detail < 2) action();
  });
  return button;
}

export function keyButton({ name, words = "", keys }, action) {
  const label = make("span", {}, make("strong", {}, name));
  if (words) label.append(" ", make("small", {}, words));
  const button = make("button", { type: "button" }, label);
  if (keys.length) {
    const shown = keys[0].length === 1 ? keys[0].toUpperCase() : keys[0];
    button.append(make("kbd", { ariaHidden: "true" }, shown));
    button.ariaKeyShortcuts = keys.join(" ");
  }
  return onClick(button, action);
}

export function showInputs(inputs) {
  const texts = inputs.map(textOf);
  const at = inputs.findIndex((input) => input.isCompared);
  const group = (className, some) => (some.length ? [make("div", { className }, ...some)] : []);
  const around = () => [
    ...group("lead", texts.slice(0, at)),
    ...group("pair", texts.slice(at, at + 2)),
    ...group("lead", texts.slice(at + 2)),
  ];
  byId("inputs").replaceChildren(...(at < 0 ? texts : around()));
}

function textOf(input) {
  const { title, text, format, isSubject, isCompared } = input;
  const role = isCompared ? "" : isSubject ? subjectClass(text) : format ? "around named" : "around";
  const caption = make("span", { className: "caption" }, `${title} `);
  const element = make("div", { className: `text ${role}` }, caption, bodyOf(input));
  element.toggleAttribute("data-judged", isSubject);
  return element;
}

// `html` is the server's rendering of Markdown, in which the text's own markup is escaped.
export function bodyOf({ text, dir, format, html }) {
  if (!text) return make("div", { className: "muted" }, "(empty)");
  if (html) return make("div", { className: "markdown", dir, innerHTML: html });
  return make("div", format === "code" ? { className: "code", dir: "ltr" } : { className: "lines", dir }, text);
}

// A text of several paragraphs is set smaller than a sentence, so that more of it shows.
const subjectClass = (text) => (text.length > 600 ? "subject long" : "subject");

// On a small screen, it is the context that is left out of view.
export function revealSubject() {
  for (const box of scrollers()) box.scrollTop = 0;
  markScrollers();
  if (document.querySelector(".pair")) return;
  for (const part of [".model-answer", ".subject"]) {
    document.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
}

// Only a box that scrolls needs to be a stop for the Tab key.
function markScrollers() {
  for (const box of scrollers()) {
    if (box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

const resizes = new ResizeObserver(markScrollers);
for (const box of scrollers()) resizes.observe(box);

// What is scrolled into view must come to rest below the question, which stays on top.
const question = document.querySelector(".ask");
const noteHeight = () => question.parentElement.style.setProperty("--question-height", `${question.offsetHeight}px`);
if (question) noteHeight(), new ResizeObserver(noteHeight).observe(question);

/** The arrows scroll the box that has the focus, or else the texts. Gives whether it took the key. */
export function scrollTexts(key) {
  const by = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!by || document.activeElement !== document.body) return false;
  for (const box of scrollers()) box.scrollBy(0, by * 0.6 * box.clientHeight);
  return true;
}

export const subjectOf = (item) => item.inputs.find((input) => input.isSubject).text;
