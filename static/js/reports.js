// Keeps a page’s figures current. It changes the page in place and does not replace it, so that
// focus, open details, selected text and scrolled tables stay as they are.

const MS_BETWEEN_POLLS = 3000;
const THE_READERS_OWN = new Set(["open", "tabindex"]);

const isSame = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

function patch(shown, wanted) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (THE_READERS_OWN.has(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const left = [...shown.childNodes];
  for (const child of [...wanted.childNodes]) {
    // An element is looked for further on; text is only ever matched where it stands.
    const reach = child.nodeType === Node.ELEMENT_NODE ? left : left.slice(0, 1);
    const place = reach.findIndex((node) => isSame(node, child));
    if (place < 0) {
      shown.insertBefore(child, left[0] ?? null);
      continue;
    }
    for (const gone of left.splice(0, place)) gone.remove();
    patch(left.shift(), child);
  }
  for (const gone of left) gone.remove();
}

async function refresh() {
  const live = document.getElementById("live");
  const response = await fetch(live.dataset.url, {
    headers: { "HX-Request": "true" },
    signal: AbortSignal.timeout(20_000),
  });
  // The sign-in has expired, or the study is gone.
  if (response.headers.has("HX-Refresh") || [403, 404].includes(response.status)) {
    return location.reload();
  }
  if (!response.ok) throw new Error(response.statusText);
  if (response.status === 204) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const step = page.getElementById("next-step");
  step.remove();
  patch(document.getElementById("next-step"), step);
  patch(live, page.getElementById("live"));
  document.dispatchEvent(new Event("htmx:afterSettle"));
}

async function poll() {
  if (!document.hidden) {
    const stale = document.getElementById("stale");
    await refresh().then(() => (stale.hidden = true), () => (stale.hidden = false));
  }
  setTimeout(poll, MS_BETWEEN_POLLS);
}

setTimeout(poll, MS_BETWEEN_POLLS);
