"""The items that the judging screen holds. Everything an annotator is sent is chosen here."""

from collections.abc import Collection, Mapping
from typing import Any

from annotation.models import Assignment, Batch, Judgement, Protocol, Study
from annotation.studies.blindness import record_sent
from annotation.studies.busy_sql import seats_at, unanswered_positions
from annotation.studies.sides import mirrored, named_answer, seen_inputs
from nlpgen_site.markup import direction, rendered
from pipeline.browsing.texts import arranged, shown_text
from pipeline.models import Sentence
from pipeline.schemes.module import Module, judged_input
from pipeline.schemes.scheme import CAPTIONS, Scheme

AHEAD = 20
"""Enough unanswered items to work through a tunnel."""


def window(
    batch: Batch, after: int, have: Collection[int] = (), want: Collection[int] = ()
) -> dict[str, Any]:
    """The next unanswered positions after `after`, and those items and `want` that are not held."""
    upcoming = unanswered_positions(batch.pk, after, AHEAD)
    if len(upcoming) < min(AHEAD, batch.size - batch.answered):
        from_the_start = unanswered_positions(batch.pk, -1, AHEAD - len(upcoming))
        upcoming += [position for position in from_the_start if position <= after]
    missing = {*upcoming, *want}.difference(have)
    seats = seats_at(batch, missing)
    record_sent(batch, [seat.item for seat in seats], to_browser=True)
    answered = [seat.pk for seat in seats if seat.is_answered]
    current = Judgement.objects.filter(assignment__in=answered, is_current=True) if answered else ()
    judgements = {judgement.assignment_id: judgement for judgement in current}
    items = [_shown(batch, seat, judgements.get(seat.pk)) for seat in seats]
    return {"upcoming": upcoming, "items": items}


def shown_inputs(
    module: Module, inputs: Mapping[str, str], scheme: Scheme | None = None
) -> list[dict[str, Any]]:
    """The module's inputs in its own order, with the one that it asks about marked."""
    captions, fields = (scheme.captions, scheme.fields_by_name) if scheme else (CAPTIONS, {})
    texts = {
        name: shown_text(_title(module, name, captions), inputs[name], fields.get(name))
        | {"isSubject": name == judged_input(module.reads)}
        for name in module.reads
    }
    return arranged(texts, module.compares.fields if module.compares else ())


def _title(module: Module, name: str, captions: Mapping[str, str]) -> str:
    # What is imported as a sentence may be a whole review or post.
    if module.reads == ("sentence",) and "sentence" not in module.question.casefold():
        return "Text"
    return captions.get(name, name.replace("_", " ").capitalize())


def own_answer(
    judgement: Judgement | None, module: Module | None = None, is_swapped: bool | None = None
) -> dict[str, Any]:
    """In the order of its seat."""
    if judgement is None:
        return {"revision": 0, "verdict": None}
    verdict = {
        "value": mirrored(module, is_swapped, judgement.value) if module else judgement.value,
        "correction": judgement.correction,
        "comment": judgement.comment,
    }
    return {"revision": judgement.revision, "verdict": verdict}


def paper_around(seat: Assignment) -> list[dict[str, Any]]:
    """The whole of the item's paper, as plain sentences under their headings."""
    paper = seat.item.sentence.paper
    rows = Sentence.objects.filter(paper=paper).order_by("index")
    return [
        {
            "id": sentence.pk,
            "text": sentence.text,
            "heading": " › ".join(next(iter(paper.outline[sentence.part :]), [])),
            "paragraph": f"{sentence.part}.{sentence.paragraph}",
        }
        for sentence in rows
    ]


def _shown(batch: Batch, seat: Assignment, judgement: Judgement | None) -> dict[str, Any]:
    module = batch.study.scheme.module(batch.module)
    shown = {
        "key": seat.key,
        "position": seat.position,
        "inputs": shown_inputs(module, seen_inputs(module, seat), batch.study.scheme),
        "flagged": seat.is_flagged,
        **own_answer(judgement, module, seat.is_swapped),
    }
    if batch.study.design == Study.Design.PAPERS:
        shown["sentence"] = seat.item.sentence_id
    if batch.protocol == Protocol.VERIFICATION:
        shown["model"] = {
            "value": seat.item.answer,
            "words": named_answer(batch.study.scheme, module, seat.item.answer),
            "reasoning": seat.item.reasoning,
            "html": rendered(seat.item.reasoning),
            "dir": direction(seat.item.reasoning),
        }
    return shown
