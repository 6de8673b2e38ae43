"""Section keywords, the headings that none of them matches, and sections set by hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.models import Corpus, Paper, Section, Sentence
from pipeline.text.sections import headings_in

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
    _check_section(section)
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
            corpus.outdate_figures()
            said = ", ".join(f"{word} → {named or 'removed'}" for word, named in checked.items())
            log(by, f"Changed the section keywords of “{corpus}”: {said}", corpus)
    return moved


def set_section(
    paper: Paper, key: str, section: str | None, by: Account | None, progress: Progress = silent
) -> int:
    """Sets a heading's section by hand, or with None undoes that. Counts the sentences moved."""
    _check_section(section)
    corpus = paper.corpus
    with turn_at(corpus.name, progress), transaction.atomic():
        corpus.refresh_from_db()
        paper.refresh_from_db()
        heading = next((one for one in headings_in(paper.outline) if one.key == key), None)
        if heading is None:
            raise Refusal(f"“{paper}” has no such heading. Open its page again.")
        chosen = paper.chosen_sections or {}
        if chosen.get(key) == section:
            return 0
        paper.chosen_sections = {k: v for k, v in (chosen | {key: section}).items() if v} or None
        paper.save(update_fields=["chosen_sections"])
        moved = _sort([paper], corpus.keywords, only=heading.parts)
        corpus.outdate_figures()
        what = f"“{' › '.join(heading.path)}”" if heading.path else "text under no heading"
        said = f"Set {what} in “{paper}” to {section}"
        log(by, said if section else f"Undid the section set for {what} in “{paper}”", corpus)
    return moved


def _check_section(section: str | None) -> None:
    if section is not None and section not in Section.values:
        raise Refusal(f"“{section}” is not a section. They are: {', '.join(Section.values)}.")


def _resection(corpus: Corpus, keywords: Mapping[str, str], progress: Progress) -> int:
    ids = list(corpus.papers.filter(has_headings=True).values_list("pk", flat=True))
    moved = done = 0
    for chunk in chunked(ids, 50):
        progress(done, len(ids), "papers")
        done += len(chunk)
        moved += _sort(list(corpus.papers.filter(pk__in=chunk)), keywords)
    return moved


def _sort(papers: list[Paper], keywords: Mapping[str, str], only: range | None = None) -> int:
    """Stores each sentence's section, or those of the parts in `only`, and what is then missing."""
    stored = defaultdict(list)
    rows = Sentence.objects.filter(paper__in=papers).values_list("paper", "part", "section")
    for pk, part, section in rows.distinct():
        stored[pk].append((part, section))
    moves, changed = defaultdict(list), []
    for paper in papers:
        sections, was_missing = paper.sections_by_part(keywords), paper.missing_sections
        sortable = only or {
            n for n, path in enumerate(paper.outline) if path or paper.infers_sections
        }
        for part, section in stored[paper.pk]:
            if part in sortable and sections[part] != section:
                moves[paper.pk, sections[part]].append(part)
        paper.note_missing(sections, (part for part, _ in stored[paper.pk]))
        if paper.missing_sections != was_missing:
            changed.append(paper)
    with transaction.atomic():
        for paper in changed:
            paper.save(update_fields=["missing_sections"])
        return sum(
            Sentence.objects.filter(paper_id=pk, part__in=parts).update(section=section)
            for (pk, section), parts in moves.items()
        )
