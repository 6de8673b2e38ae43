"""Writing and reading a run's answers. Engines and importers all store them through here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Substr
from isal import isal_zlib

from nlpgen_site.chunks import chunked
from pipeline.bulk import insert_rows
from pipeline.models import Result, Run, Trace
from pipeline.runs.voting import Pass, Vote, vote
from pipeline.schemes import signature
from pipeline.schemes.module import Answer, Conditions
from pipeline.schemes.scheme import Scheme

Votes = Mapping[str, Vote]
"""One sentence's votes, for each module that was asked."""
_KEY = ("run_id", "sentence_id")
_RESULT_COLUMNS = ("signature", "written", "label", "is_complete", "has_tie", "failure")


def store_results(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """Stores a batch of sentences, replacing any earlier results of theirs."""
    store_traces(run, votes_by_sentence)
    store_answers(run, votes_by_sentence)


def store_traces(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """These go first: a result must never lack its reasoning, and they may be in another file."""
    rows = [(run.pk, pk, _packed(votes)) for pk, votes in votes_by_sentence.items()]
    insert_rows(Trace, (*_KEY, "body"), rows, replacing_on=_KEY)


def store_answers(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    results = list(_results(run, votes_by_sentence))
    with transaction.atomic():
        insert_rows(Result, (*_KEY, *_RESULT_COLUMNS), results, replacing_on=_KEY)
        Run.objects.filter(pk=run.pk).update(revision=F("revision") + 1)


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


def _results(run: Run, votes_by_sentence: Mapping[int, Votes]) -> Iterator[tuple[object, ...]]:
    scheme = run.scheme
    takes_writing = {module.name for module in scheme.modules if not module.is_categorical}

    @cache  # Few combinations of answers occur.
    def verdict(*given: tuple[str, Answer]) -> tuple[str, str, list[str]]:
        answers = dict(given)
        return signature.encode(scheme, answers), scheme.label(answers), scheme.missing(answers)

    for sentence_id, votes in votes_by_sentence.items():
        answers = {name: cast.answer for name, cast in votes.items() if cast.answer is not None}
        written = {name: answer for name, answer in answers.items() if name in takes_writing}
        stand_ins: dict[str, Any] = answers | dict.fromkeys(written, signature.WRITTEN)
        marks, label, missing = verdict(*stand_ins.items())
        failed = votes[missing[0]].passes if missing and missing[0] in votes else []
        yield (
            run.pk,
            sentence_id,
            marks,
            orjson.dumps(written).decode() if written else None,
            label,
            not missing,
            any(cast.is_tie for cast in votes.values()),
            (failed[-1].failure if failed else "") or ("missing" if missing else ""),
        )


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
