"""Writing and reading a run's answers. Engines and importers all store them through here."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping

import orjson
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Substr

from nlpgen_site.chunks import chunked
from pipeline.models import Result, Run, Trace
from pipeline.runs.voting import Pass, Vote, vote
from pipeline.schemes import signature
from pipeline.schemes.module import Answer, Conditions
from pipeline.schemes.scheme import Scheme

Votes = Mapping[str, Vote]
"""One sentence's votes, for each module that was asked."""


def store_results(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """Stores a batch of sentences, replacing any earlier results of theirs."""
    store_traces(run, votes_by_sentence)
    store_answers(run, votes_by_sentence)


def store_traces(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    """These go first: a result must never lack its reasoning, and they may be in another file."""
    Trace.objects.bulk_create(
        [
            Trace(run_id=run.pk, sentence_id=sentence_id, body=_packed(votes))
            for sentence_id, votes in votes_by_sentence.items()
        ],
        update_conflicts=True,
        unique_fields=["run_id", "sentence_id"],
        update_fields=["body"],
    )


def store_answers(run: Run, votes_by_sentence: Mapping[int, Votes]) -> None:
    scheme = run.scheme
    results = [_result(run, scheme, *pair) for pair in votes_by_sentence.items()]
    with transaction.atomic():
        Result.objects.bulk_create(
            results,
            update_conflicts=True,
            unique_fields=["run", "sentence"],
            update_fields=["signature", "written", "label", "is_complete", "has_tie", "failure"],
        )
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


def _result(run: Run, scheme: Scheme, sentence_id: int, votes: Votes) -> Result:
    answers = {name: cast.answer for name, cast in votes.items() if cast.answer is not None}
    written = {name: a for name, a in answers.items() if not scheme.module(name).is_categorical}
    missing = scheme.missing(answers)
    failed = votes[missing[0]].passes if missing and missing[0] in votes else []
    return Result(
        run_id=run.pk,
        sentence_id=sentence_id,
        signature=signature.encode(scheme, answers),
        written=written or None,
        label=scheme.label(answers),
        is_complete=not missing,
        has_tie=any(cast.is_tie for cast in votes.values()),
        failure=(failed[-1].failure if failed else "") or ("missing" if missing else ""),
    )


def _packed(votes: Votes) -> bytes:
    passes = {
        name: [(p.answer, p.reasoning, p.failure, p.reply_key) for p in cast.passes]
        for name, cast in votes.items()
    }
    return zlib.compress(orjson.dumps(passes), 3)


def _unpacked(scheme: Scheme, body: bytes) -> Votes:
    return {
        name: vote(scheme.module(name), [Pass(*fields) for fields in passes])
        for name, passes in orjson.loads(zlib.decompress(body)).items()
    }
