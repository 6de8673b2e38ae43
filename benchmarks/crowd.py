"""Two hundred people follow one link within ten seconds, join, consent, and judge their shares.

python -m benchmarks.crowd [--people 200] [--last-seat]

The study has 2,200 items with three seats, and a catch trial for each module with options. With
--last-seat it has one module, and just the seats that the crowd needs. Each person takes five
seconds over consent, instructions and each item.
"""

import argparse
import json
import os
import random
import re
import secrets
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests
from lxml import html

from benchmarks import paper_size
from benchmarks.served import served, session, spread

SECONDS_TO_ARRIVE, SECONDS_TO_READ, SECONDS_AN_ITEM = 10, 5, 5
ITEMS = 10
MOST_SECONDS_TO_JOIN = 1


class Worker:
    def __init__(self, url: str, link: str) -> None:
        self.http, self.url = session(), url
        ids = {name: secrets.token_hex(12) for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")}
        self.link = f"{link}?{'&'.join(map('='.join, ids.items()))}"
        self.opening = self.joining = self.entering = self.joined_at = 0.0
        self.answering: list[float] = []

    def take_part(self, arrival: float) -> str:
        """Gives their code."""
        time.sleep(max(0, arrival - time.monotonic()))
        began = time.perf_counter()
        form = fields_of(self._send("GET", self.link))
        self.opening, began = time.perf_counter() - began, time.perf_counter()
        batch = self._send("POST", self.link, data=form, allow_redirects=False).headers["Location"]
        self.joining, self.joined_at = time.perf_counter() - began, time.monotonic()
        consent = self._send("GET", batch)
        self.entering = time.perf_counter() - began
        time.sleep(SECONDS_TO_READ)
        self._send("POST", f"{batch}consent/", data=fields_of(consent), allow_redirects=False)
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


def fields_of(page: requests.Response) -> dict[str, str]:
    return dict(html.fromstring(page.text).xpath("//main//form")[0].form_values())


def opened_crowd(seats_wanted: int | None):
    from annotation.onboarding.catch_trials import switch_catch_trials
    from annotation.onboarding.consent import disclose_catch_trials, publish_consent
    from annotation.onboarding.written_trials import write_trial
    from annotation.participants.crowd.links import open_link, set_up
    from annotation.studies.sampling import SamplePlan, draw_sample

    plan = SamplePlan()
    if seats_wanted:
        plan = SamplePlan(size=seats_wanted // 5, seats=5, modules=["is_vague"])
    study = draw_sample("crowd", paper_size.labelled_corpus(100, 10_000), plan)
    for module in map(study.scheme.module, study.modules):
        if module.is_categorical:
            trial = {"sentence": f"A trial of {module.name}.", "answer": "Yes"}
            write_trial(study, module, "verification", trial, None)
    publish_consent(study, "May we record your answers?", None)
    disclose_catch_trials(study, None)
    switch_catch_trials(study, True, None)
    crowd = set_up(study, "verification", None, items=ITEMS)
    open_link(crowd, None)
    return crowd


def check_seats(study, count: int) -> None:
    from annotation.models import Assignment, Judgement

    seats = list(Assignment.objects.filter(item__is_catch=False).values_list("item", "seat"))
    judged = Judgement.objects.filter(assignment__item__is_catch=False).count()
    heads, items = Counter(item for item, _ in seats), study.items.filter(is_catch=False).count()
    if len(set(seats)) < len(seats) or max(heads.values()) > study.seats:
        raise SystemExit("A seat was given twice.")
    if max(heads.values()) > -(-len(seats) // items):
        raise SystemExit("An item was dealt again while another had fewer people.")
    if not judged == len(seats) == count * ITEMS:
        raise SystemExit(
            f"Of {count * ITEMS:,} seats, {len(seats):,} were dealt, {judged:,} judged."
        )
    print(f"{judged:,} of {items * study.seats:,} seats were dealt once, evenly, and judged.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=200, choices=range(5, 301), metavar="5-300")
    parser.add_argument("--last-seat", action="store_true")
    options = parser.parse_args()
    count = options.people
    with paper_size.empty_installation():
        from django.db import connection

        crowd = opened_crowd(count * ITEMS if options.last_seat else None)
        with served() as server, ThreadPoolExecutor(count) as threads:
            people = [Worker(server.url, crowd.path) for _ in range(count)]
            load, now = os.getloadavg()[0], time.monotonic()
            arrivals = [now + random.uniform(0, SECONDS_TO_ARRIVE) for _ in people]
            codes = Counter(threads.map(Worker.take_part, people, arrivals))
        joining = [person.joining for person in people]
        last = max(person.joined_at for person in people) - now
        print(f"{connection.vendor}, load average {load:.1f} beforehand")
        print(f"The last of {count} people had joined after {last:.1f} s.")
        print(f"Opening the link: {spread([person.opening for person in people])}")
        print(f"Joining: {spread(joining)}")
        print(f"Joining and the next page: {spread([person.entering for person in people])}")
        print(f"Answering: {spread([seconds for one in people for seconds in one.answering])}")
        if codes != {crowd.completed_code: count}:
            raise SystemExit(f"Not everyone got the completion code: {dict(codes)}")
        print("No request failed, and everyone got the completion code.")
        check_seats(crowd.study, count)
    if statistics.quantiles(joining, n=20)[-1] >= MOST_SECONDS_TO_JOIN:
        raise SystemExit(f"Joining’s p95 is not under {MOST_SECONDS_TO_JOIN} s.")
    # A queue for the link's page would space the joins out, and flatter them.
    if last >= SECONDS_TO_ARRIVE + MOST_SECONDS_TO_JOIN:
        raise SystemExit("The server did not keep up with the arrivals.")


if __name__ == "__main__":
    main()
