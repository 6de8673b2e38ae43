// The paper beside its sentence, in studies of whole papers.

import { byId, make } from "./dom.js";

const RETRY_MS = 2000;
const TIMEOUT_MS = 30000;
const spans = new Map();
let wanted;
let isFetching = false;
let retry;

export async function showInPaper(item) {
  wanted = item;
  const panel = byId("paper");
  if (!spans.has(item.sentence)) {
    if (isFetching) return;
    isFetching = true;
    clearTimeout(retry);
    const options = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const paper = await fetch(`${byId("desk").dataset.papers}${item.key}/`, options)
      .then((response) => response.json())
      .catch(() => ({}));
    isFetching = false;
    draw(panel, paper.sentences ?? []);
    if (!paper.sentences) {
      panel.append(make("p", {}, "The paper could not be fetched. Trying again…"));
      retry = setTimeout(() => showInPaper(wanted), RETRY_MS);
    }
    if (wanted !== item) return showInPaper(wanted);
  }
  panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const span = spans.get(item.sentence);
  if (!span) return;
  span.ariaCurrent = "true";
  panel.scrollTop = span.offsetTop - panel.clientHeight / 3;
}

function draw(panel, sentences) {
  spans.clear();
  panel.replaceChildren();
  let before = {};
  for (const sentence of sentences) {
    const { id, text, heading, paragraph } = sentence;
    if (heading && heading !== before.heading) panel.append(make("h2", {}, heading));
    if (paragraph !== before.paragraph) panel.append(make("p"));
    spans.set(id, make("span", {}, text));
    panel.lastElementChild.append(spans.get(id), " ");
    before = sentence;
  }
}
