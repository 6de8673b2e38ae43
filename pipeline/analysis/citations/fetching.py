"""Fetches and stores the citation counts of a corpus's papers."""

import re
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.analysis.citations.semantic_scholar import MOST_IDS, SemanticScholar
from pipeline.models import Corpus, Paper

NO_IDS = (
    "An id is read from a paper’s file or from its name, such as P17-1001.pdf or 1706.03762.pdf."
)


@dataclass
class Fetched:
    found: int = 0
    unknown: list[str] = field(default_factory=list)
    without_id: list[str] = field(default_factory=list)
    left_alone: int = 0

    def __str__(self) -> str:
        return (
            f"Fetched citation counts for {counted(self.found, 'paper')}. "
            f"Unknown to Semantic Scholar: {len(self.unknown):,}. "
            f"Without an id: {len(self.without_id):,}. Already had a count: {self.left_alone:,}."
        )


def fetch_citations(
    corpus: Corpus,
    *,
    refresh: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> Fetched:
    """For the papers without a count, or with `refresh` for all. Each batch is stored at once."""
    papers = corpus.papers.order_by("pk").only("name", "anthology_id", "doi", "arxiv_id", "corpus")
    wanted = list(papers if refresh else papers.filter(citations=None))
    fetched = Fetched(left_alone=papers.count() - len(wanted))
    fetched.without_id = [paper.name for paper in wanted if not _ids(paper)]
    waiting = [(paper, _ids(paper)) for paper in wanted if _ids(paper)]
    if wanted and not waiting and not fetched.left_alone:
        raise Refusal(f"No paper of “{corpus}” has an Anthology id, a DOI or an arXiv id. {NO_IDS}")
    total = len(waiting)

    def report(note: str = "") -> None:
        progress(fetched.found + len(fetched.unknown), total, note)

    service = SemanticScholar(report)
    try:
        while waiting:
            report()
            batch, waiting = waiting[:MOST_IDS], waiting[MOST_IDS:]
            found = {}
            counts = service.citation_counts([ids[0] for _, ids in batch])
            for (paper, ids), count in zip(batch, counts, strict=True):
                if count is not None:
                    found[paper.pk] = count
                elif ids[1:]:
                    waiting.append((paper, ids[1:]))
                else:
                    fetched.unknown.append(paper.name)
            _store(corpus, found)
            fetched.found += len(found)
    except Refusal as refusal:
        kept = f" The counts of {counted(fetched.found, 'paper')} were stored before that."
        raise Refusal(f"{refusal}{kept if fetched.found else ''}") from None
    finally:
        if fetched.found:
            log(by, f"Fetched citation counts for {counted(fetched.found, 'paper')}", corpus)
    return fetched


def _ids(paper: Paper) -> list[str]:
    """In the order they are tried. A paper that is unknown by one id may be known by another."""
    doi = paper.doi
    if not doi and re.match(r"\d{4}\.|[A-Z](1[5-9])-", paper.anthology_id):
        doi = f"10.18653/v1/{paper.anthology_id}"  # The form of the Anthology's own DOIs.
    known = {"ACL": paper.anthology_id, "DOI": doi, "ARXIV": paper.arxiv_id}
    return [f"{kind}:{value}" for kind, value in known.items() if value]


def _store(corpus: Corpus, counts: dict[int, int]) -> None:
    if not counts:
        return
    today = timezone.now().date()
    with transaction.atomic():
        for pk, count in counts.items():
            Paper.objects.filter(pk=pk).update(citations=count, citations_fetched_on=today)
        corpus.runs.update(revision=F("revision") + 1)
