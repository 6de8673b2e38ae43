// A widget: a written answer, which starts as the sentence so that it only needs trimming.

import { byId, keyButton, make, subjectOf } from "./dom.js";

export function mount(controls, submit) {
  const box = make("textarea", { id: "written", dir: "auto", rows: 4, required: true, maxLength: 20000 });
  const label = "Your answer: trim the text, then press Enter";
  byId("workspace").replaceChildren(
    make("label", { className: "caption", htmlFor: box.id }, label),
    box,
  );
  let start = "";

  function save() {
    box.setCustomValidity(/[^\s\p{P}]/u.test(box.value) ? "" : "The answer must be some text.");
    if (box.reportValidity()) submit({ value: box.value.trim() });
  }

  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) save();
  });
  box.addEventListener("input", () => box.setCustomValidity(""));
  byId("answers").replaceChildren(keyButton({ name: "Save and go on", keys: ["Enter"] }, save));

  return {
    show(item, draft, byArrow) {
      box.value = item.verdict?.value ?? subjectOf(item);
      start = box.value; // The box changes line ends, which is no edit.
      box.value = draft ?? start;
      box.setSelectionRange(0, 0);
      // Someone stepping through items with the arrows keeps the arrows.
      if (!byArrow) box.focus();
    },
    draft: () => (box.value === start ? undefined : box.value),
    press(key) {
      if (key === "Enter") save();
      return key === "Enter";
    },
  };
}
