"""The size and time of every page of a study with 500 annotators.

[NLPGEN_HOME=FOLDER] python -m benchmarks.crowd_pages

Named annotators have judged eleven modules under both protocols in one study, have not begun in
another, and have cut fragments in a third. In the fourth a crowd has answered one module, ten to
an item. Pages are found by following links from the dashboard, and each is timed on its first
visit to a new server. A folder that is named is kept, so it is built only once.
"""

import os
import tempfile
import time

from benchmarks import paper_size
from benchmarks.served import served, signed_in

ANNOTATORS = 500
SHOWN = 5


class Visitor:
    """Keeps to one study's pages."""

    def __init__(self, http, url: str, study_path: str) -> None:
        self.http, self.url, self.study_path = http, url, study_path
        self.seconds: dict[str, float] = {}
        self.sizes: dict[str, int] = {}

    def get(self, path: str):
        from django.http import HttpResponse

        if not path.startswith(self.study_path):
            return HttpResponse(status=204)
        began = time.perf_counter()
        response = self.http.get(self.url + path, allow_redirects=False)
        if response.headers.get("Content-Type", "").startswith("text/html"):
            self.seconds[path], self.sizes[path] = (
                time.perf_counter() - began,
                len(response.content),
            )
        return response


def judged_studies() -> list:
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
    return [named, unjudged, fragments, recruited]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("NLPGEN_HOME", home)
        paper_size.set_up_django()
        from annotation.models import Study
        from nlpgen_site.models import Account
        from tests.whole.crawling import crawl

        studies = list(Study.objects.order_by("pk")) or judged_studies()
        pi = signed_in(Account.objects.get_or_create(username="pi", is_pi=True)[0])
        for study in studies:
            with served() as server:
                visitor = Visitor(pi, server.url, study.get_absolute_url())
                for _ in crawl(visitor, study.get_absolute_url()):
                    pass
            print(f"{study}: {len(visitor.sizes)} pages, load average {os.getloadavg()[0]:.1f}")
            for measure in (visitor.sizes, visitor.seconds):
                for path in sorted(measure, key=measure.__getitem__, reverse=True)[:SHOWN]:
                    size, seconds = visitor.sizes[path] / 1000, visitor.seconds[path]
                    print(f"  {size:6.0f} KB {seconds:5.2f} s  {path}")


if __name__ == "__main__":
    main()
