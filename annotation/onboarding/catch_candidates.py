"""Model answers from outside the sample that may be wrong, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet
from django.db.models.functions import Substr

from annotation.models import Judgement, Protocol, Study
from annotation.onboarding.catch_trials import run_for_catch_trials, texts_in_use
from nlpgen_site.chunks import chunked
from pipeline.models import Result, Run, Sentence
from pipeline.runs.results import answers_of, completed, votes_of
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Module
from pipeline.schemes.signature import UNANSWERED
from pipeline.schemes.voting import Pass, Vote
from pipeline.text.squash import squash

WINDOW = 1500
"""Only a sentence's trace shows a split vote, so a search unpacks this many at a time."""
SPLIT, REJECTED, DISPUTED, NO_SIGN = SIGNS = (
    "Split vote",
    "Rejected in another study",
    "Another run disagrees",
    "",
)


@dataclass(frozen=True)
class Offer:
    """One answer that was given, with the reasoning of the first pass to give it."""

    answer: Answer
    reasoning: str
    votes: int
    is_dissent: bool


@dataclass(frozen=True)
class Candidate:
    sentence_id: int
    sign: str
    """Why it may be wrong."""
    offers: list[Offer]


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]
    looked_at: int
    resume_after: int | None
    """Where the next search starts, if the run has more."""


def find_candidates(study: Study, module: Module, words: str = "", after: int = 0) -> Search:
    run = run_for_catch_trials(study)
    asked = _asked(run, module)
    for word in words.split()[:10]:
        asked = asked.filter(sentence__text__icontains=word)
    ids = asked.order_by("sentence_id").values_list("sentence_id", flat=True)
    window = list(ids.filter(sentence_id__gt=after)[: WINDOW + 1])
    resume_after = window[WINDOW - 1] if len(window) > WINDOW else None
    rejected = set(ids.filter(sentence__in=_rejected(study, module))[:WINDOW])
    # These two kinds can be found in the whole run, so the first search has them all.
    known = {*rejected, *ids.filter(has_tie=True)[:WINDOW]}
    looked_at = set(window[:WINDOW]) - known if after else {*window[:WINDOW], *known}

    traces = votes_of(run, _unused(study, module, looked_at))
    votes = {at: by_module[module.name] for at, by_module in traces.items()}
    disputed = set(_disputed(run, module, votes))
    candidates = []
    for at, cast in votes.items():
        offers = _offers(module, cast)
        signs = (len(offers) > 1, at in rejected, at in disputed, True)
        candidates.append(Candidate(at, SIGNS[signs.index(True)], offers))
    candidates.sort(key=lambda candidate: (SIGNS.index(candidate.sign), candidate.sentence_id))
    return Search(candidates, len(looked_at), resume_after)


def _asked(run: Run, module: Module) -> QuerySet[Result]:
    place = run.scheme.module_names.index(module.name)
    return completed(run).alias(mark=Substr("signature", place + 1, 1)).exclude(mark=UNANSWERED)


def _unused(study: Study, module: Module, sentence_ids: set[int]) -> Iterator[int]:
    """By text, because another paper may hold the very words of a sampled sentence."""
    in_use = texts_in_use(study, module.name)
    for chunk in chunked(sentence_ids):
        texts = Sentence.objects.filter(pk__in=chunk).values_list("pk", "text")
        yield from (pk for pk, text in texts if squash(text) not in in_use)


def _rejected(study: Study, module: Module) -> QuerySet[Sentence]:
    rejections = Judgement.objects.filter(
        assignment__item__study__run=study.run_id,
        assignment__item__module=module.name,
        assignment__item__is_catch=False,
        assignment__protocol=Protocol.VERIFICATION,
        assignment__is_lapsed=False,
        is_current=True,
        value=False,
    )
    return Sentence.objects.filter(pk__in=rejections.values("assignment__item__sentence"))


def _disputed(run: Run, module: Module, votes: dict[int, Vote]) -> Iterator[int]:
    others = Run.objects.filter(corpus=run.corpus_id, scheme_version=run.scheme_version)
    for other in others.exclude(pk=run.pk).order_by("-pk")[:3]:
        for chunk in chunked(votes):
            for result in other.results.filter(sentence__in=chunk):
                theirs = answers_of(run.scheme, result).get(module.name)
                ours = votes[result.sentence_id].answer
                if theirs is None or ours is None:
                    continue
                if comparable(module, theirs) != comparable(module, ours):
                    yield result.sentence_id


def _offers(module: Module, cast: Vote) -> list[Offer]:
    """Dissent first. A pass with no reasoning would stand out among items that have some."""
    sides: dict[object, list[Pass]] = {}
    for one in cast.passes:
        if one.answer is not None:
            sides.setdefault(comparable(module, one.answer), []).append(one)
    offers = [
        Offer(first.answer, first.reasoning, 1 + len(rest), is_dissent=first.answer != cast.answer)
        for first, *rest in sides.values()
        if first.answer is not None and (first.reasoning or not cast.reasoning)
    ]
    return sorted(offers, key=lambda offer: not offer.is_dissent)
