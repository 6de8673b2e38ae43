// Selecting a sentence shows its account in the panel. Without this script, it is a plain link.
(() => {
  const panel = document.getElementById("panel");
  if (!panel) return;
  const text = document.getElementById("text");
  const close = panel.querySelector("[data-close]");
  const lines = [...document.querySelectorAll("a.line")];
  const KEYS = { j: 1, k: -1 };
  const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
  let selected = null;

  const inText = (index) => text?.querySelector(`a.line[data-index="${Number(index)}"]`);

  // The text is one stop for the Tab key, however many sentences it has.
  function makeTabStop(stop) {
    for (const line of text?.querySelectorAll("a.line") ?? []) line.tabIndex = line === stop ? 0 : -1;
  }

  function select(line, block = "nearest") {
    if (!line) return;
    selected?.removeAttribute("aria-current");
    selected = line;
    line.setAttribute("aria-current", "true");
    line.closest("details")?.setAttribute("open", "");
    close.hidden = false;
    line.focus({ preventScroll: true });
    line.scrollIntoView({ block });
    if (text?.contains(line)) {
      makeTabStop(line);
      const url = new URL(location);
      url.searchParams.set("sentence", line.dataset.index);
      history.replaceState(null, "", url);
    }
    htmx.ajax("GET", line.href, { source: panel, target: "#account" }).catch(() => {});
  }

  function dismiss() {
    close.hidden = true;
    selected?.focus();
  }

  // The nearest of `among` after the selected sentence, or before it.
  function neighbour(step, among) {
    const place = lines.indexOf(selected);
    const beyond = step > 0 ? lines.slice(place + 1) : lines.slice(0, Math.max(place, 0)).reverse();
    return beyond.find(among);
  }

  function findNext(name) {
    const has = (line) =>
      text.contains(line) && [...line.querySelectorAll(".stretch")].some((s) => s.dataset.name === name);
    select(neighbour(1, has) ?? lines.find(has), "center");
  }

  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = event.target.closest("a.line, [data-find], [data-show], [data-close]");
    if (!target) return;
    const { find, show } = target.dataset;
    if (show && !inText(show)) return; // It is on another page.
    event.preventDefault();
    if (target === close) dismiss();
    else if (find) findNext(find);
    else if (show) select(inText(show), "center");
    else select(target);
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    const key = KEYS[event.key.toLowerCase()];
    const arrow = event.target.matches("a.line") && ARROWS[event.key];
    const skips = text?.querySelector("[data-marked]");
    if (key) select(neighbour(key, (line) => !skips || "marked" in line.dataset));
    else if (arrow) select(neighbour(arrow, () => true));
    else if (event.key === "Escape") dismiss();
    if (key || arrow) event.preventDefault();
  });

  panel.addEventListener("htmx:afterRequest", (event) => {
    const { successful } = event.detail;
    panel.querySelector("[data-unreachable]").hidden = successful;
    document.getElementById("account").hidden = !successful;
    panel.scrollTop = 0;
  });

  makeTabStop(text?.querySelector("a.line"));
  const wanted = new URLSearchParams(location.search).get("sentence");
  if (wanted) select(inText(wanted), "center");
})();
