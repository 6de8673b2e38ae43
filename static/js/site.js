// <form data-confirm="…"> asks before it is sent.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// <button data-copy="id"> copies that input's value.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const input = document.getElementById(button.dataset.copy);
  input.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(input.value);
  button.textContent = "Copied";
});

// On a narrow screen the current tab may be out of view.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const [own, bar] = [tab, tab.closest(".tabs")].map((one) => one.getBoundingClientRect());
  tab.closest(".tabs").scrollLeft += own.left - bar.left - (bar.width - own.width) / 2;
}

// A table that scrolls sideways must be reachable by keyboard.
function markScrollers() {
  for (const box of document.querySelectorAll(".scroll")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
markScrollers();
addEventListener("resize", markScrollers);
document.addEventListener("htmx:afterSettle", markScrollers);
