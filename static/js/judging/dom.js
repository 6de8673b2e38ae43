export const byId = (id) => document.getElementById(id);
const scrollers = document.querySelectorAll(".stage, .inputs, .reasoning");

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
  byId("inputs").replaceChildren(
    ...inputs.map(({ title, text, isSubject }) =>
      make(
        "p",
        { className: isSubject ? subjectClass(text) : "around" },
        make("span", { className: "caption" }, title),
        " ",
        text,
      ),
    ),
  );
}

// A text of several paragraphs is set smaller than a sentence, so that more of it shows.
const subjectClass = (text) => (text.length > 600 ? "subject long" : "subject");

// On a small screen, it is the context that is left out of view.
export function revealSubject() {
  for (const box of scrollers) box.scrollTop = 0;
  markScrollers();
  for (const part of [".model-answer", ".subject"]) {
    document.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
}

// Only a box that scrolls needs to be a stop for the Tab key.
function markScrollers() {
  for (const box of scrollers) {
    if (box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

const resizes = new ResizeObserver(markScrollers);
for (const box of scrollers) resizes.observe(box);

export const subjectOf = (item) => item.inputs.find((input) => input.isSubject).text;
