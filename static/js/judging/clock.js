// Counts the time that someone is at work: the tab is in view, and they did something lately.

const IDLE_MS = 120000;
let last = performance.now();
let spent = 0;

function tick(counts = !document.hidden) {
  const now = performance.now();
  if (counts && now - last < IDLE_MS) spent += now - last;
  last = now;
}

for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  addEventListener(type, () => tick(), { capture: true, passive: true });
}
// Time up to hiding counts; time up to coming back does not.
document.addEventListener("visibilitychange", () => tick(document.hidden));

export function takeActiveMs() {
  tick();
  const taken = Math.round(spent);
  spent = 0;
  return taken;
}
