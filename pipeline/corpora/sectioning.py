"""Section keywords, and the headings that none of them matches."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.models import Corpus, Section, Sentence
from pipeline.text.sections import section_of

LONGEST_KEYWORD = 80
_NUMBERING = re.compile(r"^(?:\d+|[ivx]+(?=\.)|[a-z](?=\.))(?:\.\d+)*[.)]?\s+")


@dataclass
class UnmatchedHeading:
    heading: str
    papers: int
    sentences: int


def unmatched_headings(corpus: Corpus, most: int = 30) -> list[UnmatchedHeading]:
    """The commonest first. A subsection counts under its outermost heading."""
    others = Sentence.objects.filter(paper__corpus=corpus, section=Section.OTHER)
    sizes = {
        (p, part): n for p, part, n in others.values_list("paper", "part").annotate(Count("pk"))
    }
    papers: Counter[str] = Counter()
    sentences: Counter[str] = Counter()
    for pk, outline in corpus.papers.filter(has_headings=True).values_list("pk", "outline"):
        found = set()
        for part, headings in enumerate(outline):
            if headings and (size := sizes.get((pk, part))):
                heading = _NUMBERING.sub("", " ".join(headings[0].casefold().split()))
                found.add(heading)
                sentences[heading] += size
        papers.update(found - {""})
    commonest = sorted(papers, key=lambda heading: (-papers[heading], -sentences[heading], heading))
    return [UnmatchedHeading(each, papers[each], sentences[each]) for each in commonest[:most]]


def checked_keyword(word: str, section: str | None) -> str:
    word = " ".join(word.casefold().split())
    if not 2 <= len(word) <= LONGEST_KEYWORD or not word.isprintable():
        raise Refusal(f"A keyword has 2 to {LONGEST_KEYWORD} characters, and “{word}” does not.")
    if section is not None and section not in Section.values:
        raise Refusal(f"“{section}” is not a section. They are: {', '.join(Section.values)}.")
    return word


def change_keywords(
    corpus: Corpus,
    changes: Mapping[str, str | None],
    by: Account | None,
    progress: Progress = silent,
) -> int:
    """Gives each keyword its section, or with None removes it. Counts the sentences that move."""
    checked = {checked_keyword(word, section): section for word, section in changes.items()}
    with turn_at(corpus.name, progress):
        corpus.refresh_from_db()
        keywords = {word: named for word, named in (corpus.keywords | checked).items() if named}
        # The keywords are saved last, so that an interrupted change can be asked for again.
        moved = _resection(corpus, keywords, progress)
        with transaction.atomic():
            corpus.keywords = keywords
            corpus.save(update_fields=["keywords"])
            corpus.runs.update(revision=F("revision") + 1)
            said = ", ".join(f"{word} → {named or 'removed'}" for word, named in checked.items())
            log(by, f"Changed the section keywords of “{corpus}”: {said}", corpus)
    return moved


def _resection(corpus: Corpus, keywords: Mapping[str, str], progress: Progress) -> int:
    ids = list(corpus.papers.filter(has_headings=True).values_list("pk", flat=True))
    moved = done = 0
    for chunk in chunked(ids, 50):
        progress(done, len(ids), "papers")
        done += len(chunk)
        outlines = dict(corpus.papers.filter(pk__in=chunk).values_list("pk", "outline"))
        parts = Sentence.objects.filter(paper_id__in=chunk).values_list("paper", "part", "section")
        moves = defaultdict(list)
        for pk, part, section in parts.distinct():
            headings = outlines[pk][part] if part < len(outlines[pk]) else []
            if headings and (new := section_of(headings, keywords)) != section:
                moves[pk, new].append(part)
        with transaction.atomic():
            for (pk, new), places in moves.items():
                moved += Sentence.objects.filter(paper_id=pk, part__in=places).update(section=new)
    return moved
