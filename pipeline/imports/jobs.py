"""The imports that pages hand to a worker."""

from dataclasses import asdict
from pathlib import Path

from nlpgen_site.errors import Refusal
from nlpgen_site.jobs import Outcome, starter
from nlpgen_site.lookup import named
from nlpgen_site.progress import Progress
from nlpgen_site.uploads import discard_uploads
from pipeline.imports.labels import import_labels
from pipeline.imports.metadata import import_metadata
from pipeline.imports.papers import import_papers
from pipeline.imports.summary import Summary
from pipeline.models import Corpus, Run
from pipeline.readers.tables import ColumnMapping

SUMMARY = "imports/summary.html"
MOST_LISTED = 1_000


def papers_job(
    progress: Progress,
    paths: list[str],
    corpus: str,
    dry_run: bool,
    by_id: int,
    uploads: str,
    mapping: ColumnMapping | None,
) -> Outcome:
    summary = import_papers(
        corpus, paths, mapping=mapping, dry_run=dry_run, by=starter(by_id), progress=progress
    )
    return _outcome(summary, Corpus.objects.filter(name=summary.corpus).first(), uploads)


def labels_job(
    progress: Progress,
    paths: list[str],
    corpus: str,
    run: str,
    scheme: str,
    dry_run: bool,
    by_id: int,
    uploads: str,
    mapping: ColumnMapping | None,
) -> Outcome:
    imported = import_labels(
        Path(paths[0]),
        corpus,
        run,
        scheme,
        mapping=mapping,
        dry_run=dry_run,
        by=starter(by_id),
        progress=progress,
    )
    return _outcome(imported.summary, imported.run, uploads)


def metadata_job(
    progress: Progress,
    paths: list[str],
    corpus: str,
    dry_run: bool,
    by_id: int,
    uploads: str,
    mapping: ColumnMapping | None,
) -> Outcome:
    target, by = named(Corpus, corpus), starter(by_id)
    summary = import_metadata(
        target, Path(paths[0]), mapping=mapping, dry_run=dry_run, by=by, progress=progress
    )
    if not dry_run:
        discard_uploads(uploads)
    details = asdict(summary) | {"unmatched": _listed(summary.unmatched)}
    return Outcome(
        str(summary),
        "" if dry_run else target.get_absolute_url(),
        "Open the corpus",
        template=SUMMARY,
        details=details,
    )


def _outcome(summary: Summary, made: Corpus | Run | None, uploads: str) -> Outcome:
    if summary.found_nothing:
        raise Refusal("\n".join(["Nothing was imported.", *_listed(summary.refused)]))
    lists = ("refused", "quarantined", "warnings", "notes")
    details = asdict(summary) | {name: _listed(getattr(summary, name)) for name in lists}
    if not made or summary.is_dry_run:
        return Outcome(str(summary), template=SUMMARY, details=details)
    discard_uploads(uploads)
    url, label = made.get_absolute_url(), f"Open the {made._meta.model_name}"
    details["quarantine_url"] = f"{url}?quarantined"
    details["warnings_url"] = f"{url}?warnings"
    return Outcome(str(summary), url, label, template=SUMMARY, details=details)


def _listed(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LISTED
    return lines if more <= 0 else [*lines[:MOST_LISTED], f"… and {more:,} more"]
