"""The server that `nlpgen up` starts, and people who use it over HTTP on loopback."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

NLPGEN = [sys.executable, "-m", "nlpgen_site"]


@dataclass
class Served:
    url: str
    pid: int


@contextmanager
def served(port: int = 0) -> Iterator[Served]:
    """Serves NLPGEN_HOME, by default on any free port."""
    with tempfile.NamedTemporaryFile("w") as log:
        up = subprocess.Popen([*NLPGEN, "up", "--port", str(port)], stdout=log, stderr=log)
        try:
            while "Ctrl-C" not in (said := Path(log.name).read_text()):
                if up.poll() is not None:
                    raise SystemExit(said)
                time.sleep(0.1)
            yield Served(re.search(r"running at (\S+)", said)[1], up.pid)
        finally:
            up.terminate()
            up.wait()
            if "Traceback" in (said := Path(log.name).read_text()):
                print(said, file=sys.stderr)


def family_of(pid: int) -> dict[int, str]:
    """The command of each living descendant."""
    listing = subprocess.check_output(["ps", "-ww", "-eo", "stat=,pid=,ppid=,args="], text=True)
    rows = [line.split(maxsplit=3) for line in listing.splitlines() if line[0] != "Z"]
    family: dict[int, str] = {}
    parents = {pid}
    while born := {int(row[1]): row[3] for row in rows if int(row[2]) in parents}:
        family |= born
        parents = set(born)
    return family


class Reconnecting(requests.Session):
    def send(self, request: requests.PreparedRequest, **options) -> requests.Response:
        request.headers["Connection"] = "close"
        self.close()  # Or the pool may hand out a connection that the server is about to close.
        return super().send(request, **options)


def session() -> requests.Session:
    http = Reconnecting()
    http.trust_env = False
    return http


def signed_in(account) -> requests.Session:
    from django.test import Client

    client = Client()
    client.force_login(account)
    http = session()
    http.cookies.update({name: cookie.value for name, cookie in client.cookies.items()})
    return http


class Judge:
    """Works through a batch with no prefetch: each reply must bring the next item."""

    def __init__(self, url: str, batch) -> None:
        self.http = signed_in(batch.participant.account)
        self.url = url + batch.get_absolute_url()
        page = self.http.get(f"{self.url}judge/").text
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]
        self.http.headers["Accept"] = "application/json"
        self._take(json.loads(re.search(r'id="config"[^>]*>(.*?)</script>', page)[1])["first"])

    def answer(self) -> str:
        """Gives the submission's id once it is acknowledged. Calling it again repeats a failure."""
        answer = {"id": self.submission, "key": self.item["key"], "revision": 1, "value": True}
        sent = {
            "answers": [answer | {"active_ms": 2000}],
            "after": self.item["position"],
            "have": self.upcoming[2:],
        }
        response = self.http.post(f"{self.url}sync/", json=sent, timeout=30)
        response.raise_for_status()
        reply = response.json()
        if reply["receipts"] != {answer["id"]: {}}:
            raise SystemExit(f"An answer was refused: {reply}")
        self._take(reply)
        return answer["id"]

    def _take(self, reply: dict) -> None:
        self.upcoming, self.submission = reply["upcoming"], uuid.uuid4().hex
        self.item = next(item for item in reply["items"] if item["position"] == self.upcoming[0])


def spread(seconds: list[float]) -> str:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {median * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms (n = {len(seconds):,})"
