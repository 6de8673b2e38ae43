"""Two hundred people follow one link within ten seconds, join, and judge their shares.

python -m benchmarks.crowd [--people 200]

The study has 2,200 items with three seats. Each person reads for five seconds, and then answers
every five, so that the first are judging while the last join.
"""

import argparse
import json
import os
import random
import re
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests
from lxml import html

from benchmarks import paper_size
from benchmarks.served import served, session, spread

SECONDS_TO_ARRIVE, SECONDS_TO_READ, SECONDS_AN_ITEM = 10, 5, 5
ITEMS = 10


class Worker:
    def __init__(self, url: str, link: str) -> None:
        self.http, self.url = session(), url
        ids = {name: secrets.token_hex(12) for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")}
        self.link = f"{link}?{'&'.join(map('='.join, ids.items()))}"
        self.joining = 0.0
        self.answering: list[float] = []

    def take_part(self, arrival: float) -> str:
        """Gives their code."""
        time.sleep(max(0, arrival - time.monotonic()))
        form = dict(html.fromstring(self._send("GET", self.link).text).forms[0].form_values())
        began = time.perf_counter()
        batch = self._send("POST", self.link, data=form, allow_redirects=False).headers["Location"]
        self.joining = time.perf_counter() - began
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]
        while True:
            self._judge(batch)
            page = html.fromstring(self._send("POST", f"{batch}hand-in/").text)
            if code := page.xpath("//*[@id='code']/text()"):
                return code[0]
            [batch] = page.xpath("//a[@autofocus]/@href")

    def _judge(self, batch: str) -> None:
        self._send("GET", batch)
        time.sleep(SECONDS_TO_READ)
        page = self._send("GET", f"{batch}judge/").text
        items = json.loads(re.search(r'id="config"[^>]*>(.*?)</script>', page)[1])["first"]["items"]
        for item in items:
            time.sleep(SECONDS_AN_ITEM)
            answer = {"id": secrets.token_hex(8), "key": item["key"], "revision": 1, "value": True}
            sent = {"answers": [answer], "have": [one["position"] for one in items]}
            began = time.perf_counter()
            reply = self._send("POST", f"{batch}sync/", json=sent).json()
            self.answering.append(time.perf_counter() - began)
            if reply["receipts"] != {answer["id"]: {}}:
                raise SystemExit(f"An answer was refused: {reply}")

    def _send(self, method: str, path: str, **options) -> requests.Response:
        response = self.http.request(method, self.url + path, timeout=60, **options)
        response.raise_for_status()
        return response


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=200, choices=range(2, 301), metavar="2-300")
    count = parser.parse_args().people
    with paper_size.empty_installation():
        from django.db import connection

        from annotation.models import Assignment, Judgement
        from annotation.participants.crowd.links import open_link, set_up
        from annotation.studies.sampling import draw_sample

        study = draw_sample("crowd", paper_size.labelled_corpus(100, 10_000))
        crowd = set_up(study, "verification", None, items=ITEMS)
        open_link(crowd, None)
        with served() as server, ThreadPoolExecutor(count) as threads:
            people = [Worker(server.url, crowd.path) for _ in range(count)]
            load, now = os.getloadavg()[0], time.monotonic()
            arrivals = [now + random.uniform(0, SECONDS_TO_ARRIVE) for _ in people]
            codes = Counter(threads.map(Worker.take_part, people, arrivals))
        heads = Counter(Assignment.objects.values_list("item", flat=True))
        items, judged = study.items.count(), Judgement.objects.count()
    print(f"{connection.vendor}, {items:,} items, load average {load:.1f} beforehand")
    print(f"Joining: {spread([person.joining for person in people])}")
    print(f"Answering: {spread([seconds for one in people for seconds in one.answering])}")
    if codes != {crowd.completed_code: count} or not judged == heads.total() == count * ITEMS:
        raise SystemExit(f"Not everyone finished: {dict(codes)}, with {judged:,} judgements.")
    if max(heads.values()) > -(-judged // items):
        raise SystemExit("An item was dealt again while another had fewer people.")
    print(f"No request failed. All {judged:,} seats were dealt once, evenly, and judged.")


if __name__ == "__main__":
    main()
