"""Writing and reading a run's answers. Engines and importers all store them through here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Substr
from isal import isal_zlib

from nlpgen_site.chunks import chunked
from pipeline.bulk import insert_rows
from pipeline.models import Result, Run, Trace
from pipeline.schemes import signature
from pipeline.schemes.module import Answer, Conditions
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.voting import Pass, Vote, Votes, vote

_KEY = ("run_id", "sentence_id")
_RESULT_COLUMNS = ("signature", "written", "label", "is_complete", "has_tie", "failure")
Confidences = Mapping[int, Mapping[str, float]]
"""By sentence id, and then by module."""


class ResultWriter:
    """One that is kept for a whole import works each combination of answers out only once."""

    def __init__(self, run: Run) -> None:
        self._run, self._scheme = run, run.scheme
        self._takes_writing = [m.name for m in run.scheme.modules if not m.is_categorical]
        self._verdict = lru_cache(maxsize=20_000)(self._work_out)

    def store(
        self,
        sentences: Iterable[tuple[int, Votes]],
        counted: bool = False,
        confidences: Confidences | None = None,
    ) -> None:
        """If `counted`, they are added to the run's `done` and `total` in the same transaction."""
        traces, results = [], []
        # Each sentence's votes are let go at once, which spares the garbage collector.
        for pk, votes in sentences:
            traces.append((self._run.pk, pk, _packed(votes)))
            results.append(self.row(pk, votes, confidences.get(pk) if confidences else None))
        _insert_traces(traces)
        with transaction.atomic(savepoint=False):
            _insert_results(self._run, results)
            if counted:
                row, more = Run.objects.filter(pk=self._run.pk), len(results)
                row.update(done=F("done") + more, total=F("total") + more)

    def row(
        self, sentence_id: int, votes: Votes, confidence: Mapping[str, float] | None = None
    ) -> tuple[object, ...]:
        answers = {name: cast.answer for name, cast in votes.items() if cast.answer is not None}
        written = {name: answers[name] for name in self._takes_writing if name in answers}
        stand_ins: dict[str, Any] = answers | dict.fromkeys(written, signature.WRITTEN)
        marks, label, missing = self._verdict(tuple(stand_ins), tuple(stand_ins.values()))
        failed = votes[missing[0]].passes if missing and missing[0] in votes else []
        confidence = confidence or {name: 0 for name in answers if _is_split(votes[name])}
        return (
            self._run.pk,
            sentence_id,
            marks,
            orjson.dumps(written).decode() if written else None,
            label,
            not missing,
            any(cast.is_tie for cast in votes.values()),
            (failed[-1].failure if failed else "") or ("missing" if missing else ""),
            orjson.dumps(confidence).decode() if confidence else None,
        )

    def _work_out(
        self, names: tuple[str, ...], given: tuple[Any, ...]
    ) -> tuple[str, str, list[str]]:
        scheme, answers = self._scheme, dict(zip(names, given, strict=True))
        return signature.encode(scheme, answers), scheme.label(answers), scheme.missing(answers)


def store_results(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """Stores a batch of sentences, replacing any earlier results of theirs."""
    ResultWriter(run).store(votes_by_sentence.items())


def store_traces(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """These go first: a result must never lack its reasoning, and they may be in another file."""
    _insert_traces([(run.pk, pk, _packed(votes)) for pk, votes in votes_by_sentence.items()])


def store_answers(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    writer = ResultWriter(run)
    _insert_results(run, [writer.row(pk, votes) for pk, votes in votes_by_sentence.items()])


def answers_of(scheme: Scheme, result: Result) -> dict[str, Answer]:
    return {**signature.decode(scheme, result.signature), **(result.written or {})}


def votes_of(run: Run, sentence_ids: Iterable[int]) -> dict[int, Votes]:
    """Each sentence's reasoning and passes."""
    found: dict[int, Votes] = {}
    for chunk in chunked(sentence_ids):
        traces = Trace.objects.filter(run_id=run.pk, sentence_id__in=chunk)
        for sentence_id, body in traces.values_list("sentence_id", "body"):
            found[sentence_id] = _unpacked(run.scheme, bytes(body))
    return found


def signature_counts(run: Run) -> Counter[str]:
    """How many complete sentences have each combination of answers."""
    groups = completed(run).values_list("signature").annotate(count=Count("*")).order_by()
    return Counter(dict(groups))


def completed(run: Run) -> QuerySet[Result]:
    # A bare boolean column would not be matched to the index by SQLite.
    return run.results.filter(is_complete__in=[True])


def where(results: QuerySet[Result], scheme: Scheme, conditions: Conditions) -> QuerySet[Result]:
    """Those of `results` that have all these answers."""
    for name, answer in conditions.items():
        place = scheme.module_names.index(name)
        results = results.alias(**{f"mark_{place}": Substr("signature", place + 1, 1)}).filter(
            **{f"mark_{place}": signature.mark(scheme.module(name), answer)}
        )
    return results


def _is_split(cast: Vote) -> bool:
    """That passes differed is all the confidence that a model's own run has."""
    return len(cast.passes) > 1 and any(p.answer not in (None, cast.answer) for p in cast.passes)


def _insert_traces(rows: Sequence[tuple[object, ...]]) -> None:
    insert_rows(Trace, (*_KEY, "body"), rows, replacing_on=_KEY)


def _insert_results(run: Run, rows: Sequence[tuple[object, ...]]) -> None:
    with transaction.atomic():
        insert_rows(Result, (*_KEY, *_RESULT_COLUMNS, "confidence"), rows, replacing_on=_KEY)
        Run.objects.filter(pk=run.pk).update(revision=F("revision") + 1)


def _packed(votes: Votes) -> bytes:
    passes = {
        name: [(p.answer, p.reasoning, p.failure, p.reply_key) for p in cast.passes]
        for name, cast in votes.items()
    }
    return isal_zlib.compress(orjson.dumps(passes))


def _unpacked(scheme: Scheme, body: bytes) -> Votes:
    return {
        name: vote(scheme.module(name), [Pass(*fields) for fields in passes])
        for name, passes in orjson.loads(isal_zlib.decompress(body)).items()
    }
