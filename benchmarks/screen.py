"""How soon the next item is on screen after a key, and how much JavaScript the page needs.

python -m benchmarks.screen
"""

import gzip
import os
import shutil

from playwright.sync_api import sync_playwright

from benchmarks import paper_size
from benchmarks.peers import make_study
from benchmarks.served import served, signed_in, spread

PRESSES = 200
# A message posted from an animation frame arrives once that frame has been painted.
TIME_EACH_KEY = """() => {
  window.timings = [];
  addEventListener("keydown", (event) => {
    const before = document.getElementById("number").textContent;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        const shown = document.getElementById("number").textContent;
        timings.push(shown && shown !== before ? performance.now() - event.timeStamp : null);
      };
      channel.port2.postMessage(null);
    });
  }, true);
}"""


def main() -> None:
    with paper_size.empty_installation():
        from annotation.models import Batch

        make_study(2000)
        batch = Batch.objects.earliest("pk")
        cookies, path = signed_in(batch.participant.account).cookies, batch.get_absolute_url()
        with served() as server, sync_playwright() as playwright:
            found = shutil.which("chromium") or shutil.which("chromium-headless-shell")
            chromium = os.environ.get("NLPGEN_CHROMIUM") or found
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.context.add_cookies(
                [
                    {"name": name, "value": cookies[name], "url": server.url}
                    for name in dict(cookies)
                ]
            )
            responses = []
            page.on("response", lambda response: responses.append(response))
            page.goto(f"{server.url}{path}judge/")
            page.wait_for_selector("body[data-ready]")
            scripts = [r.body() for r in responses if r.request.resource_type == "script"]
            page.evaluate(TIME_EACH_KEY)
            for _ in range(PRESSES):
                page.keyboard.press("1")
                page.wait_for_timeout(100)
            timings = page.evaluate("timings")
    if None in timings:
        raise SystemExit("A key was not followed by the next item in the next frame.")
    print(f"From the key to the painted item: {spread([ms / 1000 for ms in timings])}")
    plain, packed = sum(map(len, scripts)), sum(len(gzip.compress(body)) for body in scripts)
    print(f"JavaScript: {plain / 1000:.1f} KB, or {packed / 1000:.1f} KB compressed")


if __name__ == "__main__":
    main()
