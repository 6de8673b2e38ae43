"""Adds titles, venues, years, tracks, citation counts and covariates to a corpus's papers."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from django.db import transaction

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from pipeline.corpora.locks import turn_at
from pipeline.models import Corpus, Paper
from pipeline.pending import pending_or_now
from pipeline.readers.layouts import paper_name
from pipeline.readers.tables import ColumnMapping, MissingColumns, Row, Table, open_table
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.text.cleaning import clean

DETAILS = ("title", "venue", "year", "track", "citations")
PAPERS_A_TRANSACTION = 200
_NO_NUMBER = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-", "–", "—"}
Details = dict[str, str | int | bool | None]


@dataclass
class MetadataSummary:
    is_dry_run: bool
    matched: int = 0
    without_row: int = 0
    unmatched: list[str] = field(default_factory=list)
    covariates: list[str] = field(default_factory=list)
    noun: str = "paper"

    def __str__(self) -> str:
        verb = "Dry run, nothing stored: would update" if self.is_dry_run else "Updated"
        return (
            f"{verb} {counted(self.matched, self.noun)}. "
            f"Not in the corpus: {len(self.unmatched):,}. "
            f"In the corpus but not in the table: {self.without_row:,}."
            + (f" Covariates: {', '.join(self.covariates)}." if self.covariates else "")
        )


def open_metadata(path: Path, mapping: ColumnMapping | None = None) -> Table:
    """Any column beyond the usual ones is a covariate. `id` will do for `paper`."""
    try:
        table = open_table(path, ["paper"], DETAILS, mapping)
    except MissingColumns as missing:
        try:
            table = open_table(path, ["paper"], DETAILS, {"paper": "id", **(mapping or {})})
        except MissingColumns:
            raise missing from None
    table.refuse_repeated_headings()
    if len(table.columns) < 2:
        wanted = f"any of {', '.join(DETAILS)}, or a covariate"
        raise MissingColumns(table.name, [wanted], table.columns)
    return table


def import_metadata(
    corpus: Corpus,
    path: Path,
    *,
    mapping: ColumnMapping | None = None,
    dry_run: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> MetadataSummary:
    """An empty cell leaves what is there. A bad value stores nothing."""
    table, finder = open_metadata(path, mapping), _PaperFinder(corpus)
    changes: dict[int, Details] = defaultdict(dict)
    covariates: dict[int, Details] = defaultdict(dict)
    unmatched: dict[str, None] = {}
    headings = _covariate_headings(table, corpus)
    for row in table:
        progress(row.number, None, "rows checked")
        name, details = row.filled("paper"), _details(row)
        if (pk := finder.find(name)) is None:
            unmatched[name] = None
            continue
        _add(changes[pk], details, row)
        _add(covariates[pk], {headings[c]: row[c] for c in headings if row[c]}, row)
    if not changes and not unmatched:
        raise Refusal(f"{table.name} has a header but no rows.")
    named = list(headings.values())
    if not dry_run and changes:
        with turn_at(corpus.name, progress):
            _store(corpus, changes, covariates, named, by, progress)
    without_row = finder.count - len(changes)
    return MetadataSummary(
        dry_run, len(changes), without_row, list(unmatched), named, corpus.nouns.paper
    )


def _covariate_headings(table: Table, corpus: Corpus) -> dict[str, str]:
    """By column. A text's year is one too, as only its covariates are searched and exported."""
    known = {column_key(heading): heading for heading in corpus.covariates}
    details = [name for name in DETAILS if name in table.places and corpus.holds_texts]
    return {name: known.get(name, name) for name in details} | {h: h for h in table.spare}


def _add(known: Details, given: Details, row: Row) -> None:
    for detail, value in given.items():
        if (earlier := known.setdefault(detail, value)) != value:
            raise row.refuse(
                f"{detail} is {shortened(str(value))}, but an earlier row for “{row['paper']}” "
                f"says {shortened(str(earlier))}."
            )


def _details(row: Row) -> Details:
    details: Details = {n: clean(row[n]) for n in ("title", "venue", "track") if row[n]}
    if row["track"]:
        details["track_is_inferred"] = False
    if row["year"].casefold() not in _NO_NUMBER:
        details["year"] = year = row.integer("year")
        if not 1000 <= year <= 2999:
            raise row.refuse(f"year {shortened(row['year'])} is not a year such as 2017.")
    if row["citations"].casefold() not in _NO_NUMBER:
        details |= {"citations": row.integer("citations"), "citations_fetched_on": None}
    return details


def _store(
    corpus: Corpus,
    changes: dict[int, Details],
    covariates: dict[int, Details],
    headings: list[str],
    by: Account | None,
    progress: Progress,
) -> None:
    for number, ids in enumerate(chunked(changes, PAPERS_A_TRANSACTION)):
        progress(number * PAPERS_A_TRANSACTION, len(changes), "Storing")
        papers = Paper.objects.filter(pk__in=[pk for pk in ids if covariates[pk]])
        with pending_or_now(None) as pending:
            pending.update(map(partial(_with, covariates), papers.only("covariates")), "covariates")
            for pk in filter(changes.get, ids):
                pending.then(partial(Paper.objects.filter(pk=pk).update, **changes[pk]))
    with transaction.atomic():
        corpus.refresh_from_db()
        corpus.covariates = list(dict.fromkeys([*corpus.covariates, *headings]))
        corpus.save(update_fields=["covariates"])
        corpus.outdate_figures()
        log(
            by,
            f"Imported metadata for {counted(len(changes), corpus.nouns.paper)} of “{corpus}”",
            corpus,
        )


def _with(covariates: dict[int, Details], paper: Paper) -> Paper:
    paper.covariates = (paper.covariates or {}) | covariates[paper.pk]
    return paper


class _PaperFinder:
    """By its exact name; or, where only one fits, without subset or extension, or by an id."""

    def __init__(self, corpus: Corpus) -> None:
        self._exact: dict[str, int] = {}
        self._loose: dict[str, set[int]] = defaultdict(set)
        papers = corpus.papers.values_list("pk", "name", "doi", "arxiv_id", "anthology_id")
        for pk, name, *identifiers in papers:
            self._exact[name] = pk
            for alias in filter(None, (name, name.rpartition("/")[2], *identifiers)):
                self._loose[alias.casefold()].add(pk)
        self.count = len(self._exact)

    def find(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        aliases = [name] if "/" in name else [name, paper_name(Path(name))]
        found = set().union(*(self._loose.get(alias.casefold(), ()) for alias in aliases))
        return found.pop() if len(found) == 1 else None
