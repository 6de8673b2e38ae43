"""Sampling, every page, memory and a command's start, at the paper's size or a part of it.

[NLPGEN_HOME=FOLDER] python -m benchmarks.scale [--scale 0.1]

The pages are found by following links from the study's dashboard, and each is timed on its first
visit to a newly started server. A folder that is named is kept, so it is built only once.
"""

import argparse
import re
import subprocess
import time
import uuid
from pathlib import Path
from statistics import median

import requests

from benchmarks import paper_size
from benchmarks.served import NLPGEN, family_of, served, signed_in

SLOWEST_SHOWN = 8


class Visitor:
    """Times each page. Downloads are read to their end, for the sake of the memory figure."""

    def __init__(self, http: requests.Session, url: str) -> None:
        self.http, self.url = http, url
        self.pages: dict[str, float] = {}
        self.downloads: dict[str, float] = {}

    def get(self, path: str) -> requests.Response:
        began = time.perf_counter()
        response = self.http.get(self.url + path, allow_redirects=False, stream=True)
        is_download = "attachment" in response.headers.get("Content-Disposition", "")
        if is_download and "found.csv" in path:
            response.close()  # There is one for every search, and each is a part of labels.csv.
        elif response.content:
            (self.downloads if is_download else self.pages)[path] = time.perf_counter() - began
        return response


def seconds_for(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([*NLPGEN, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def peak_megabytes(pid: int) -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def print_slowest(what: str, timed: dict[str, float]) -> None:
    print(f"{len(timed)} {what} in {sum(timed.values()):.1f} s. The slowest:")
    for path in sorted(timed, key=timed.__getitem__, reverse=True)[:SLOWEST_SHOWN]:
        print(f"  {timed[path]:6.2f} s  {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    with paper_size.installation(parser.parse_args().scale):
        from annotation.models import Study
        from nlpgen_site.models import Account
        from tests.whole.crawling import crawl

        name = uuid.uuid4().hex
        drawing = seconds_for("draw_sample", "--run", paper_size.RUN, "--study", name)
        Study.objects.filter(name=name).delete()
        print(f"draw_sample, with the command’s start: {drawing:.2f} s")
        starting = median(seconds_for("scheme", "list") for _ in range(5))
        print(f"A whole small command, `scheme list`: {starting:.2f} s")

        with served() as server:
            visitor = Visitor(signed_in(Account.objects.get(username=paper_size.PI)), server.url)
            for _ in crawl(
                visitor, Study.objects.get(name=paper_size.STUDY).get_absolute_url(), "/"
            ):
                pass
            largest = max(map(peak_megabytes, family_of(server.pid)))
        print_slowest("pages", visitor.pages)
        print_slowest("downloads", visitor.downloads)
        print(f"The largest process peaked at {largest:.0f} MB.")


if __name__ == "__main__":
    main()
