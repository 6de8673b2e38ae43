"""Takes in labels that were made elsewhere, and creates the sentences that are missing."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from nlpgen_site.service.outages import LOCKED, UNREACHABLE, outage_of, raise_if_interrupted
from pipeline.corpora.incoming import IncomingPaper, in_batches
from pipeline.corpora.known import KnownPaper, known_papers
from pipeline.corpora.summary import Summary, counted
from pipeline.corpora.target import importable, turn_at
from pipeline.labels.destination import SOURCE, Destination
from pipeline.labels.label_table import LabelTable
from pipeline.labels.pass_files import PassFiles, holds_pass_files
from pipeline.labels.zoned_papers import read_zoned, zoned_files
from pipeline.models import Run
from pipeline.readers.source import Source
from pipeline.readers.tables import ColumnMapping
from pipeline.schemes.scheme import Scheme
from pipeline.text.cleaning import clean

_Batch = tuple[list[IncomingPaper], dict[str, KnownPaper]]


@dataclass
class LabelImport:
    summary: Summary
    run: Run
    """Unsaved if nothing was stored."""


def import_labels(
    path: Path,
    corpus_name: str,
    run_name: str,
    scheme: str | Scheme,
    *,
    mapping: ColumnMapping | None = None,
    dry_run: bool = False,
    by: Account | None = None,
    progress: Progress = silent,
) -> LabelImport:
    """A bad row refuses its table, and a bad pass file its paper. An import that is interrupted
    keeps what it stored, and the same import adds the rest.

    `scheme` is a name, or in a dry run perhaps a scheme that is not stored.
    """
    path = Path(path)
    with turn_at(corpus_name, progress):
        destination = Destination(importable(corpus_name), run_name, scheme, by)
        summary = Summary(destination.corpus.name, "labelled sentence", dry_run)
        if zoned := zoned_files(path, destination.scheme):
            _import_zoned(path, zoned, destination, summary, progress)
        elif holds_pass_files(path):
            _import_passes(path, destination, summary, progress)
        else:
            _import_table(path, mapping, destination, summary, progress)
    run = destination.run
    if run.pk and (incomplete := run.results.filter(is_complete__in=[False]).count()):
        summary.notes.append(
            f"Incomplete: {counted(incomplete, 'sentence')} with no answer to a module that "
            f"{run.scheme.name} asks. Samples and figures leave these out."
        )
    return LabelImport(summary, run)


def _import_table(
    path: Path,
    mapping: ColumnMapping | None,
    destination: Destination,
    summary: Summary,
    progress: Progress,
) -> None:
    with closing(LabelTable(path, destination.scheme, mapping)) as table:
        table.read(summary, progress)
        wanted: set[str] = set()
        for batch in in_batches(table.papers()):
            for papers, _ in _what_is_new(batch, destination, summary):
                wanted.update(paper.name for paper in papers)
            progress(summary.added + summary.already_there, table.size, "Comparing with the corpus")
        if summary.is_dry_run:
            return
        stored = replace(summary, added=0, already_there=0)
        settings: dict[str, object] = {SOURCE: clean(path.name)}
        if table.rule_modules:
            settings["rule_modules"] = table.rule_modules
        rest = (paper for paper in table.papers() if paper.name in wanted) if wanted else ()
        try:
            for papers, known in _what_is_new(rest, destination, stored):
                destination.store(papers, known, settings)
                progress(summary.already_there + stored.added, table.size, "Storing")
        except Exception as error:
            raise_if_interrupted(error)
            # Undoing needs the database too, and would be cut short.
            if outage_of(error) not in (LOCKED, UNREACHABLE):
                destination.undo()
            raise
        destination.finish(table.is_baseline)


def _import_passes(
    path: Path, destination: Destination, summary: Summary, progress: Progress
) -> None:
    passes = PassFiles(path, destination.scheme)
    settings = {SOURCE: clean(path.resolve().name), "model": ", ".join(passes.models)}
    for paper in passes.papers(summary, progress):
        for papers, known in _to_store(paper, destination, summary):
            destination.store(papers, known, settings)
    if not summary.is_dry_run:
        destination.finish(is_baseline=False)


def _import_zoned(
    path: Path, files: list[Source], destination: Destination, summary: Summary, progress: Progress
) -> None:
    corpus, settings = destination.corpus, {SOURCE: clean(path.resolve().name)}
    for file in read_zoned(files, destination.scheme, summary, progress):
        for papers, known in _to_store(file.paper, destination, summary):
            if not known:
                corpus.save()
                file.store_text(corpus)
            destination.store(papers, known_papers(corpus, [file.paper.name]), settings)
    if not summary.is_dry_run:
        destination.finish(is_baseline=False)


def _to_store(paper: IncomingPaper, destination: Destination, summary: Summary) -> list[_Batch]:
    """Nothing in a dry run, or if the paper is refused, which `summary` then says."""
    try:
        new = list(_what_is_new([paper], destination, summary))
    except Refusal as refusal:
        summary.refused.append(str(refusal))
        return []
    return [] if summary.is_dry_run else new


def _what_is_new(
    papers: Iterable[IncomingPaper], destination: Destination, summary: Summary
) -> Iterator[_Batch]:
    """Batches of the sentences that the run lacks, with what the corpus has of their papers."""
    for batch in in_batches(papers):
        known = known_papers(destination.corpus, (paper.name for paper in batch))
        results, wanted = destination.results_of(known.values()), []
        for paper in batch:
            labelled = destination.rows_labelled(paper, known.get(paper.name), results)
            stored = known[paper.name].sentences if paper.name in known else {}
            new = [sentence for sentence in paper.sentences if sentence.index not in labelled]
            summary.added += len(new)
            summary.already_there += len(labelled)
            summary.new_sentences += sum(sentence.index not in stored for sentence in new)
            if new:
                wanted.append(replace(paper, sentences=new))
        if wanted:
            yield wanted, known
