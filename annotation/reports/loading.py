"""Reads a study from the database into the plain tables that the statistics take."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import orjson
from django.db.models import Count, OuterRef, TextField
from django.db.models.functions import Cast

from annotation.models import Judgement, Ruling, Study
from annotation.reports.tuning import own_tuning
from annotation.stats.cells import is_crossed
from annotation.stats.conclusions.population import Population, banded_modules, with_bands
from annotation.stats.conclusions.sample import NO_RUN
from annotation.stats.tables import ItemRow, JudgementRow, StratumRow, StudyTables
from annotation.studies.population import RunColumns
from nlpgen_site.errors import Refusal
from pipeline.models import Result, Run
from pipeline.schemes.signature import decode


def tables_of(study: Study, pseudonymous: bool = False) -> StudyTables:
    """Annotators go by their account names, or by their pseudonyms."""
    people = list(study.participants.real().select_related("account"))
    names = {p.pk: p.pseudonym if pseudonymous else p.account.username for p in people}
    # Few distinct values occur, and decoding every one would take a third of the time.
    read = cache(lambda text: None if text is None else orjson.loads(text))
    items = _items(study, read)
    _add_first_answers(study, items)
    keys = {item.id: item.key for item in items}
    judged = Judgement.objects.filter(
        assignment__batch__participant__in=list(names), assignment__is_lapsed=False, is_current=True
    ).values_list(
        "assignment__item_id",
        "assignment__protocol",
        "assignment__batch__participant_id",
        _raw("value"),
        _raw("correction"),
        "assignment__round",
        "is_blind",
        "is_swapped",
    )
    rulings = Ruling.objects.filter(item__study=study).order_by("pk")
    strata = study.strata.order_by("pk")
    tables = StudyTables(
        scheme=study.scheme,
        modules=study.modules,
        items=items,
        # An item that was added between the two queries has to wait for the next reading.
        judgements=[
            JudgementRow(keys[item], protocol, names[who], read(value), read(correction), *rest)
            for item, protocol, who, value, correction, *rest in judged
            if item in keys
        ],
        strata=[
            StratumRow(s.module, s.answer, s.population, s.wanted, s.drawn, s.band, s.cuts)
            for s in strata
        ],
        signature_counts=all_signature_counts(study.run) if study.run else {},
        rulings={
            keys[i]: answer for i, answer in rulings.values_list("item", "answer") if i in keys
        },
        excluded={names[p.pk] for p in people if p.exclusion_reason},
        design=study.design,
        is_simulated=study.is_simulated,
        is_baseline=bool(study.run and study.run.is_baseline),
        rule_modules=study.run.settings.get("rule_modules", ()) if study.run else (),
        nouns=study.corpus.nouns,
        tuning=own_tuning(study),
    )
    return with_bands(tables, population_of(study)) if banded_modules(tables) else tables


def population_of(study: Study) -> Population:
    fields = ("sentence__paper__name", "sentence__index", "sentence_id")
    held = {(paper, index): pk for paper, index, pk in study.items.values_list(*fields)}
    return columns_of(study).population(held)


def columns_of(study: Study) -> RunColumns:
    if study.run is None:
        raise Refusal(NO_RUN)
    return RunColumns(study.run)


def all_signature_counts(run: Run) -> Counter[str]:
    """Incomplete sentences count too: one that lacks only a side answer still has its label."""
    revision, created_at = Run.objects.values_list("revision", "created_at").get(pk=run.pk)
    return _signature_counts(run.pk, revision, created_at)


@lru_cache(maxsize=16)
def _signature_counts(run_id: int, *version: object) -> Counter[str]:
    # Grouped in the order of the index, so that no row is read.
    groups = Result.objects.filter(run=run_id).values_list("is_complete", "signature").order_by()
    counts: Counter[str] = Counter()
    for _, signature, count in groups.annotate(count=Count("*")):
        counts[signature] += count
    return counts


def _items(study: Study, read: Callable[[str | None], Any]) -> list[ItemRow]:
    place = ("module", "sentence__paper__name", "sentence__index")
    marks = ("is_catch", "pk", "in_cohort")
    rows = study.items.values_list(*place, _raw("answer"), _raw("seats"), *marks)
    # Sorted here, because database collations differ.
    return [
        ItemRow(module, paper, index, read(answer), read(seats), is_catch, pk, in_cohort=cohort)
        for module, paper, index, answer, seats, is_catch, pk, cohort in sorted(rows)
    ]


def _add_first_answers(study: Study, items: list[ItemRow]) -> None:
    scheme = study.scheme
    crossed = [m for m in study.modules if is_crossed(scheme, study.design, scheme.module(m))]
    if not crossed or not study.run_id:
        return
    result = Result.objects.filter(run=study.run_id, sentence=OuterRef("sentence"))
    found = study.items.filter(module__in=crossed).annotate(marks=result.values("signature"))
    first = cache(lambda marks: decode(scheme, marks).get(scheme.modules[0].name))
    answers = {pk: first(marks) for pk, marks in found.values_list("pk", "marks") if marks}
    for item in items:
        item.first_answer = answers.get(item.id)


def _raw(json_field: str) -> Cast:
    return Cast(json_field, TextField())
