"""Searches and the reader's pages, at the paper's size or a part of it.

[NLPGEN_HOME=FOLDER] [DATABASE_URL=…] python -m benchmarks.search [--scale 0.1]

Each page is asked for three times inside this process, and the median is printed.
"""

import argparse
import time
from statistics import median

from benchmarks import paper_size

SEARCHES = (
    "",
    "page=8000",
    "q=the",
    "q=the&page=100",
    "q=in",
    "q=the+of+and",
    'q="we+show"',
    "q=trans*+-model",
    "q=zenzenzen",
    "q=absent",
    "q=école",
    "q=ing",  # The worst case: it is inside most sentences, and is a word in none.
    "label=gen/*",
    "answer=is_vague:True&answer=contains_hedging:False",
    "venue=ACL&year=2020",
    "tied=1",
    "failed=1",
    "q=model&label=gen/*&answer=is_vague:True&section=results&track=Ethics",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    with paper_size.installation(parser.parse_args().scale):
        from django.db import connection
        from django.test import Client

        from nlpgen_site.models import Account
        from pipeline.models import Run

        run = Run.objects.get(name=paper_size.RUN)
        judged = run.studies.get(name=paper_size.STUDY).items.last().sentence
        client = Client(HTTP_HOST="localhost")
        client.force_login(Account.objects.get(username=paper_size.PI))
        others = [
            "sentences/count/?q=the",
            "papers/",
            f"papers/{judged.paper_id}/",
            f"sentences/{judged.pk}/",
        ]
        print(f"{run.done:,} sentences on {connection.display_name}")
        for path in [*(f"sentences/?{search}" for search in SEARCHES), *others]:
            seconds, used = [], time.process_time()
            for _ in range(3):
                began = time.perf_counter()
                assert client.get(run.get_absolute_url() + path).status_code == 200, path
                seconds.append(time.perf_counter() - began)
            own = (time.process_time() - used) / 3
            print(f"{median(seconds):6.2f} s ({own:.2f} s of CPU here)  {path}", flush=True)


if __name__ == "__main__":
    main()
