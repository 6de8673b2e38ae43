"""The run that imported labels go into."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from nlpgen_site.audit import log
from nlpgen_site.chunks import chunked
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name
from pipeline.corpora.deleting import delete_papers
from pipeline.corpora.incoming import SENTENCES_A_TRANSACTION, IncomingPaper
from pipeline.corpora.known import KnownPaper
from pipeline.corpora.storing import store_from_table
from pipeline.models import Corpus, Result, Run, Sentence
from pipeline.runs.deleting import delete_run
from pipeline.runs.results import ResultWriter, answers_of
from pipeline.scheme_store import current_version
from pipeline.schemes.scheme import Scheme

SOURCE = "imported_from"
UNFINISHED = Run.LABELS_UNFINISHED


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
