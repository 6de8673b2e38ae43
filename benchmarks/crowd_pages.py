"""The size and time of every page of a study with 500 annotators.

[NLPGEN_HOME=FOLDER] python -m benchmarks.crowd_pages

Named annotators have judged eleven modules under both protocols in one study, have not begun in
another, and have cut fragments in a third. In the fourth a crowd has answered one module, ten to
an item. Pages are found by following links from the dashboard, and each is timed on its first
visit to a new server, with no figures cached. A folder that is named is kept, so it is built only
once.
"""

import os
import tempfile
import time
from datetime import timedelta

from benchmarks import paper_size
from benchmarks.served import served, signed_in

ANNOTATORS = 500
STUDIES = ["named", "unjudged", "fragments", "crowd"]
MOST_KB, MOST_SECONDS = 300, 1
SHOWN = 5


class Visitor:
    """Keeps to one study's pages."""

    def __init__(self, http, url: str, study) -> None:
        self.http, self.url, self.study = http, url, study
        self.seconds: dict[str, float] = {}
        self.kilobytes: dict[str, float] = {}

    def get(self, path: str):
        from django.http import HttpResponse

        if not path.startswith(self.study.get_absolute_url()):
            return HttpResponse(status=204)
        # While a crowd works, each visit finds new answers. This outdates the figures as they do.
        self.study.created_at += timedelta(microseconds=1)
        self.study.save(update_fields=["created_at"])
        began = time.perf_counter()
        response = self.http.get(self.url + path, allow_redirects=False)
        if response.status_code == 200 and "text/html" in response.headers["Content-Type"]:
            self.seconds[path] = time.perf_counter() - began
            self.kilobytes[path] = len(response.content) / 1000
        return response

    def report(self) -> int:
        """Gives the number of pages that are too large or too slow."""
        large = {path for path, size in self.kilobytes.items() if size >= MOST_KB}
        slow = {path for path, seconds in self.seconds.items() if seconds >= MOST_SECONDS}
        print(
            f"{self.study}: {len(self.seconds)} pages, {len(large)} too large, "
            f"{len(slow)} too slow, load average {os.getloadavg()[0]:.1f}"
        )
        for title, measure in (("Largest", self.kilobytes), ("Slowest", self.seconds)):
            print(f"  {title}:")
            for path in sorted(measure, key=measure.__getitem__, reverse=True)[:SHOWN]:
                size, seconds = self.kilobytes[path], self.seconds[path]
                print(f"  {size:6.0f} KB {seconds:5.2f} s  {path}", flush=True)
        return len(large | slow)


def build() -> None:
    from annotation.participants.crowd.joining import Visitor, join
    from annotation.participants.crowd.links import open_link, set_up
    from annotation.studies.assigning import assign
    from annotation.studies.sampling import SamplePlan, Unlabelled, draw_sample
    from annotation.studies.simulation import simulate_judgements
    from nlpgen_site.models import Account
    from pipeline.scheme_store import current_version

    run = paper_size.labelled_corpus(100, 10_000)
    named = draw_sample("named", run)
    people = [Account.objects.create_user(f"annotator-{n}") for n in range(ANNOTATORS)]
    unjudged = draw_sample("unjudged", run, SamplePlan(seed=1))
    corpus = Unlabelled(run.corpus, current_version("five-dimensions"))
    fragments = draw_sample("fragments", corpus, SamplePlan(size=1000, design="random"))
    for study in (named, unjudged, fragments):
        assign(study, "independent", people)
    assign(named, "verification", people)
    recruited = draw_sample("crowd", run, SamplePlan(size=1000, seats=10, modules=["is_vague"]))
    crowd = set_up(recruited, "independent", None, items=20)
    open_link(crowd, None)
    for number in range(ANNOTATORS):
        worker = join(crowd, Visitor(f"{number:024x}"))
        # As if they had come over a day, which the limit on the rate of joining allows.
        worker.joined_at = worker.joined_at.replace(year=2000)
        worker.save()
    for study in (named, fragments, recruited):
        simulate_judgements(study, lambda protocol, item: 0.85)


def starts_of(study) -> list[str]:
    """The crawl takes one page of a kind, but modules differ in what they show."""
    from django.urls import reverse

    modules = (reverse("module_figures", args=[study.pk, name]) for name in study.modules)
    return [study.get_absolute_url(), *modules]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("NLPGEN_HOME", home)
        paper_size.set_up_django()
        from annotation.models import Study
        from nlpgen_site.models import Account
        from tests.whole.crawling import crawl

        if not Study.objects.exists():
            print("Building four studies, which takes some minutes.", flush=True)
            build()
        studies = list(Study.objects.order_by("pk"))
        if [study.name for study in studies] != STUDIES or not studies[-1].is_simulated:
            raise SystemExit("That home holds other studies, or is half built. Name an empty one.")
        pi = signed_in(Account.objects.get_or_create(username="pi", is_pi=True)[0])
        missed = 0
        for study in studies:
            with served() as server:
                visitor = Visitor(pi, server.url, study)
                for _ in crawl(visitor, *starts_of(study)):
                    pass
            missed += visitor.report()
    if missed:
        raise SystemExit(f"{missed} pages are not under {MOST_KB} KB and {MOST_SECONDS} s.")
    print(f"Every page is under {MOST_KB} KB and {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
