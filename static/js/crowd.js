// Shift-click ticks every row since the last one clicked, such as the quickest twenty.
const boxes = [...document.querySelectorAll("[name=people]:enabled")];
let last;
for (const [place, box] of boxes.entries()) {
  box.addEventListener("click", ({ shiftKey }) => {
    const from = shiftKey ? (last ?? place) : place;
    for (const other of boxes.slice(Math.min(from, place), Math.max(from, place) + 1)) {
      other.checked = box.checked;
    }
    last = place;
    const count = boxes.filter(({ checked }) => checked).length;
    document.getElementById("ticked").textContent = `the ${count}`;
  });
}

// A download leaves the page as it is, so what follows from one is shown here.
for (const button of document.querySelectorAll("[data-lists-bonuses]")) {
  button.addEventListener("click", () => {
    button.form.querySelector("[data-unrecorded]").hidden = false;
    // More people may have finished since the page was made.
    button.form.querySelector("[data-amount]").hidden = true;
  });
}
