// A widget: verdicts and options. Each widget's `mount` gives `show(item, draft)`, `draft()` and
// `press(key)`, and calls `submit({ value, correction })` with an answer.

import { byId, keyButton, make, revealSubject } from "./dom.js";

export function mount({ buttons, corrections }, submit) {
  const workspace = byId("workspace");
  let item;
  let offered = [];

  function choose(option) {
    if (option.value === false && corrections.length) offerCorrections();
    else submit({ value: option.value });
  }

  function offerCorrections() {
    offered = corrections.filter((option) => option.value !== item.model.value);
    // The rejected option keeps its place, so that the others are always where they were.
    const choices = corrections.map((option) => {
      const button = keyButton(option, () => submit({ value: false, correction: option.value }));
      button.disabled = !offered.includes(option);
      button.ariaPressed = option.value === item.verdict?.correction;
      return button;
    });
    const cancel = keyButton({ name: "Cancel", keys: ["Esc"] }, () => (withdrawCorrections(), revealSubject()));
    cancel.className = "small";
    const prompt = make("p", { className: "caption", role: "status" }, "Which is right?");
    workspace.replaceChildren(
      make("div", { className: "corrections" }, prompt, cancel),
      make("div", { className: "answers many" }, ...choices),
    );
    document.querySelector(".subject")?.scrollIntoView({ block: "nearest" });
    workspace.scrollIntoView({ block: "nearest" });
  }

  function withdrawCorrections() {
    offered = [];
    workspace.replaceChildren();
  }

  const elements = buttons.map((option) => keyButton(option, () => choose(option)));
  const corrected = make("small", { id: "correction" });
  if (corrections.length) elements.at(-1).firstChild.append(corrected);
  byId("answers").replaceChildren(...elements);
  byId("answers").classList.toggle("many", buttons.length > 3);

  return {
    show(shown) {
      item = shown;
      withdrawCorrections();
      const correction = corrections.find(({ value }) => value === item.verdict?.correction);
      corrected.textContent = correction ? ` should be ${correction.name}` : "";
      buttons.forEach((option, place) => {
        elements[place].ariaPressed = option.value === item.verdict?.value;
      });
    },
    draft: () => undefined,
    press(key) {
      const isCorrecting = offered.length > 0;
      if (isCorrecting && key === "Escape") return withdrawCorrections(), true;
      const option = (isCorrecting ? offered : buttons).find(({ keys }) => keys.includes(key));
      if (option && isCorrecting) submit({ value: false, correction: option.value });
      else if (option) choose(option);
      return Boolean(option);
    },
  };
}
