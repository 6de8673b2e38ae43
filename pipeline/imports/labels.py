"""Takes in labels that were made elsewhere, and creates the sentences that are missing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from nlpgen_site.nouns import PAPERS, TEXTS
from nlpgen_site.plurals import counted
from nlpgen_site.progress import Progress, silent
from nlpgen_site.service.outages import LOCKED, UNREACHABLE, outage_of, raise_if_interrupted
from pipeline.corpora.locks import turn_at
from pipeline.corpora.standalone import holds_loose_texts
from pipeline.corpora.storing import (
    SENTENCES_A_TRANSACTION,
    IncomingPaper,
    KnownPaper,
    importable,
    in_batches,
    known_papers,
    store_from_table,
)
from pipeline.deleting import delete_papers
from pipeline.imports.label_table import LabelTable
from pipeline.imports.pass_files import PassFiles, holds_pass_files
from pipeline.imports.summary import Summary
from pipeline.imports.zoned_papers import read_zoned, zoned_files
from pipeline.models import Corpus, Result, Run, Sentence
from pipeline.readers.source import Source
from pipeline.readers.tables import ColumnMapping
from pipeline.runs.deleting import delete_run
from pipeline.runs.results import ResultWriter, answers_of
from pipeline.scheme_store import current_version
from pipeline.schemes.scheme import Scheme
from pipeline.text.cleaning import clean

SOURCE = "imported_from"
UNFINISHED = Run.LABELS_UNFINISHED
_NewPapers = tuple[list[IncomingPaper], dict[str, KnownPaper]]


class Destination:
    """Nothing is saved until there is something to store."""

    def __init__(
        self, corpus: Corpus, run_name: str, scheme: str | Scheme, by: Account | None
    ) -> None:
        self.corpus, self._by = corpus, by
        name = checked_name(run_name, "run")
        self.run = Run.objects.filter(name=name).first() or Run(
            name=name,
            engine=Run.Engine.IMPORTED,
            state=Run.State.PAUSED,
            hold_up=UNFINISHED,
        )
        self._is_new, self._is_new_corpus = self.run.pk is None, corpus.pk is None
        if self._is_new and isinstance(scheme, str):
            self.run.scheme_version = current_version(scheme)
        self.scheme = scheme if self._is_new and isinstance(scheme, Scheme) else self.run.scheme
        self._new_papers: list[int] = []
        self._has_begun = False
        self.is_in_use = not self._is_new and self.run.studies.exists()
        if not self._is_new and (
            SOURCE not in self.run.settings
            or self.run.corpus_id != corpus.pk
            or self.scheme.name != (scheme if isinstance(scheme, str) else scheme.name)
        ):
            raise self._name_taken()

    def results_of(self, papers: Iterable[KnownPaper]) -> dict[int, Result]:
        """By sentence id. Asked by id, since a join to the paper has SQLite scan the whole run."""
        if self._is_new:
            return {}
        ids = (sentence.pk for paper in papers for sentence in paper.sentences.values())
        return {
            result.sentence_id: result
            for chunk in chunked(ids)
            for result in Result.objects.filter(run=self.run, sentence_id__in=chunk)
        }

    def rows_labelled(
        self,
        paper: IncomingPaper,
        known: KnownPaper | None,
        results: dict[int, Result] | None = None,
    ) -> set[int]:
        """The indices that the run already has. Refuses what would change anything stored.

        `results` is what `results_of` gave for many papers at once.
        """
        stored = known.sentences if known else {}
        if results is None:
            results = self.results_of([known] if known else [])
        labelled = set()
        for sentence in paper.sentences:
            if known and (difference := known.difference(sentence.index, sentence.text)):
                raise paper.refuse(
                    sentence,
                    f"“{paper.name}” is already in “{self.corpus}” with different text: "
                    f"{difference}. Import these labels into another corpus.",
                )
            if sentence.index in stored and (result := results.get(stored[sentence.index].pk)):
                given = {n: v.answer for n, v in sentence.votes().items() if v.answer is not None}
                if given != answers_of(self.scheme, result):
                    raise paper.refuse(
                        sentence,
                        f"the run “{self.run}” already has other answers for this sentence, and "
                        "they never change. Import these under another run name.",
                    )
                labelled.add(sentence.index)
            elif self.is_in_use:
                raise paper.refuse(sentence, f"a study uses {self._cannot_grow()}")
        return labelled

    def store(
        self,
        papers: Sequence[IncomingPaper],
        known: dict[str, KnownPaper],
        settings: dict[str, Any],
    ) -> None:
        self._begin(settings)
        ids = store_from_table(self.corpus, papers, known)
        self._new_papers += [pk for name, pk in ids.items() if name not in known]
        sentences = Sentence.objects.filter(paper_id__in=list(ids.values()))
        pks = {(p, index): pk for p, index, pk in sentences.values_list("paper_id", "index", "pk")}
        wanted = ((pks[ids[p.name], s.index], s) for p in papers for s in p.sentences)
        for chunk in chunked(wanted, SENTENCES_A_TRANSACTION // 2):
            self._writer.store(((pk, sentence.votes()) for pk, sentence in chunk), counted=True)

    def finish(self, is_baseline: bool) -> None:
        if self.run.pk is None:
            return
        count = self.run.results.count()
        engine = Run.Engine.RULES if is_baseline else self.run.engine
        with transaction.atomic():
            self._bring_back()
            self._row().update(
                state=Run.State.DONE, hold_up="", engine=engine, done=count, total=count
            )
        self.run.refresh_from_db()

    def undo(self) -> None:
        """Removes a new run, and the papers and corpus that were made for it."""
        if self._is_new and self.run.pk:
            delete_run(self.run, self._by)
            delete_papers(self._new_papers)
            if self._is_new_corpus:
                self.corpus.delete()

    @cached_property
    def _writer(self) -> ResultWriter:
        return ResultWriter(self.run)

    def _begin(self, settings: dict[str, Any]) -> None:
        if self._has_begun:
            return
        if self._is_new:
            self._create(settings)
        else:
            self._reopen()
        self._has_begun = True

    def _reopen(self) -> None:
        count = self.run.results.count()
        with transaction.atomic():
            self._bring_back()
            self._row().update(state=Run.State.PAUSED, hold_up=UNFINISHED, done=count, total=count)
            if self.run.studies.exists():  # One was drawn while the labels were being checked.
                raise Refusal(f"A study uses {self._cannot_grow()}")

    def _bring_back(self) -> None:
        """A run whose removal was cut short is cancelled and archived."""
        self._row().filter(state=Run.State.CANCELLED).update(is_archived=False)

    def _create(self, settings: dict[str, Any]) -> None:
        try:
            with transaction.atomic():
                if self.corpus.pk is None:
                    self.corpus.save()
                self.run.corpus, self.run.settings = self.corpus, settings
                self.run.save()
                log(self._by, f"Imported labels as the run “{self.run}”", self.run)
        except IntegrityError:
            raise self._name_taken() from None

    def _row(self) -> QuerySet[Run]:
        return Run.objects.filter(pk=self.run.pk)

    def _cannot_grow(self) -> str:
        return (
            f"the run “{self.run}”, so no labels can be added to it. "
            "Import these under another run name."
        )

    def _name_taken(self) -> Refusal:
        return Refusal(f"There is already another run called “{self.run}”. Choose another name.")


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
    run, corpus = destination.run, destination.corpus
    noun = (TEXTS if corpus.pk and holds_loose_texts(corpus) else PAPERS).sentence
    summary.unit = summary.unit.replace("sentence", noun)
    if run.pk and (incomplete := run.results.filter(is_complete__in=[False]).count()):
        summary.notes.append(
            f"Incomplete: {counted(incomplete, noun)} with no answer to a module that "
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


def _to_store(paper: IncomingPaper, destination: Destination, summary: Summary) -> list[_NewPapers]:
    """Nothing in a dry run, or if the paper is refused, which `summary` then says."""
    try:
        new = list(_what_is_new([paper], destination, summary))
    except Refusal as refusal:
        summary.refused.append(str(refusal))
        return []
    return [] if summary.is_dry_run else new


def _what_is_new(
    papers: Iterable[IncomingPaper], destination: Destination, summary: Summary
) -> Iterator[_NewPapers]:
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
