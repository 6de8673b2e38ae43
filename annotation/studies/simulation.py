"""Made-up judgements, for the demo, tests and benchmarks. The study is marked as simulated."""

import random
from collections.abc import Callable

from django.db import transaction

from annotation.models import Batch, Item, Judgement, Protocol, Study
from annotation.studies.batches import hand_in, lock
from annotation.studies.blindness import record_sent
from annotation.studies.judgements import Entry, Verdict, record_judgements
from pipeline.schemes.module import Answer, Kind, Module

Agreement = Callable[[str, Item], float]
"""Given the protocol and the item, the chance of siding with the model or a known answer."""


@transaction.atomic
def simulate_judgements(study: Study, agreement: Agreement, seed: int = 0) -> None:
    """Fills every open seat, and hands every batch in."""
    study.is_simulated = True
    study.save(update_fields=["is_simulated"])
    chance = random.Random(seed)
    # Independent work comes first, as it does for people.
    for batch in Batch.objects.filter(participant__study=study).order_by("protocol", "pk"):
        lock(batch)
        module = study.scheme.module(batch.module)
        seats = batch.assignments.filter(is_answered=False).select_related("item").order_by("item")
        entries = []
        for seat in seats:
            agrees = chance.random() < agreement(batch.protocol, seat.item)
            entries.append(Entry(seat, _verdict(module, batch.protocol, seat.item, agrees, chance)))
        record_sent(batch, [entry.assignment.item for entry in entries])
        record_judgements(batch, entries, Judgement.Source.SIMULATED)
        hand_in(batch)


def _verdict(
    module: Module, protocol: str, item: Item, agrees: bool, chance: random.Random
) -> Verdict:
    # With no model, each item has a made-up truth of its own for people to agree on.
    known = item.known_answer if item.answer is None else item.answer
    truth = _any(module, item, random.Random(item.pk)) if known is None else known
    other = _any(module, item, chance, but=truth)
    if protocol == Protocol.INDEPENDENT:
        return Verdict(truth if agrees else other)
    corrects = not agrees and module.kind in (Kind.CHOICE, Kind.ORDINAL)
    return Verdict(agrees, other if corrects else None)


def _any(module: Module, item: Item, chance: random.Random, but: Answer | None = None) -> Answer:
    if module.is_categorical:
        return chance.choice([value for value in module.values if value != but])
    text = module.judged_text(item.inputs)
    if module.kind is Kind.TEXT:
        return text
    fragment: dict[str, object] = {"text": " ".join(text.split())}
    for dimension in module.dimensions:
        tag = chance.choice(dimension.options).name
        fragment[dimension.name] = [tag] if dimension.multiple else tag
    return [fragment]
