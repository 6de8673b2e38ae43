import { byId } from "./dom.js";

// A field keeps the focus for a moment after its dialog has closed.
const isTyping = (target) =>
  target.matches("input, textarea, select") && !target.closest("dialog:not([open])");

// Calls `handle(key)` once a press, however long it is held, and never while someone types.
export function onKey(handle) {
  // A click must not leave the focus on a button, where Enter or Space would press it again.
  const release = (event) => event.detail && event.target.closest("button")?.blur();
  document.addEventListener("click", release, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    // A held Enter would press whatever button it lands on next.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (document.querySelector("dialog[open]")) return;
    if (isTyping(event.target)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    if (event.repeat) return;
    if (["Enter", " "].includes(event.key) && event.target.matches("a, button")) return;
    if (handle(event.key.length === 1 ? event.key.toLowerCase() : event.key)) event.preventDefault();
  });
}

export function offerInstructions() {
  const dialog = byId("instructions");
  byId("show-instructions").addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "?" || event.repeat || isTyping(event.target)) return;
    event.preventDefault();
    if (dialog.open) dialog.close();
    else dialog.showModal();
  });
}
