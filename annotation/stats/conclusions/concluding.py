"""A PI's question about the corpus, and every figure that answers it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats.conclusions import notes
from annotation.stats.conclusions.population import PAPER, Population
from annotation.stats.conclusions.query import Query
from annotation.stats.conclusions.sample import Sample, checked_question, is_final_label, sample_of
from annotation.stats.estimates.labels import Column, spelling
from annotation.stats.estimates.regression import difference, regression
from annotation.stats.estimates.results import Row, coefficient_rows, estimate_row, share_rows
from annotation.stats.estimates.shares import means
from annotation.stats.estimates.wins import win_rates
from annotation.stats.study import StudyFigures
from nlpgen_site.errors import Refusal
from pipeline.schemes.module import Kind, Module

MOST_GROUPS = 300
MOST_TREND_GROUPS = 40
PARTS = ("shares", "label_groups", "means", "differences", "trends", "win_rates", "coefficients")
FITTED = ("differences", "trends", "coefficients")


@dataclass
class Conclusion:
    query: Query
    size: int
    judged: int
    doubt: str = ""
    notes: list[str] = field(default_factory=list)
    parts: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in PARTS})

    def data(self) -> dict[str, Any]:
        facts = {"module": self.query.module, "size": self.size, "judged": self.judged}
        return (
            facts | self.parts | {"notes": self.notes, "query": self.query.model_dump(mode="json")}
        )


def conclude(
    figures: StudyFigures, population: Population, reference: str, query: Query
) -> Conclusion:
    scheme = figures.tables.scheme
    question = checked_question(scheme, figures.tables.modules, query.module)
    sample = sample_of(figures, population, question, reference, query.people)
    module = None if is_final_label(scheme, question) else scheme.module(question)
    outcomes = _Outcomes(sample, module, {} if module else scheme.groups)
    query = _completed(query.model_copy(update={"module": question}), outcomes, population)
    columns = _columns(query, population, sample.rows)
    labels, outcome = sample.labels, outcomes.named(query.answer)
    found = Conclusion(query, len(sample.rows), len(labels.judged), notes.doubt(sample))
    parts, by, cluster = found.parts, columns.get(query.by), columns.get(query.cluster or "")
    groups = [] if by is None else [value for value, _ in by.groups()]
    is_continuous = by is not None and by.is_numeric and len(groups) > MOST_TREND_GROUPS
    if by and not is_continuous and len(groups) > MOST_GROUPS:
        raise Refusal(
            f"{by.name} has {len(groups):,} values. The most to group by is {MOST_GROUPS}."
        )
    grouping = None if is_continuous else by
    parts["shares"] = share_rows(labels, grouping)
    for name in outcomes.groups:
        parts["label_groups"] += _rows(means(labels, outcomes.named(name), grouping), answer=name)
    if outcomes.is_scale:
        parts["means"] = _rows(means(labels, outcomes.named(""), grouping))
    if by and (pair := _pair(query.groups, by, groups)):
        [row] = coefficient_rows(difference(labels, outcome, by, pair, cluster))
        parts["differences"] = [row | {"groups": pair}]
    if by and by.is_numeric and len(groups) > 2:
        parts["trends"] = coefficient_rows(regression(labels, outcome, [by], False, cluster))[1:]
    if query.systems:
        worth = 0.5 + (outcomes.named(query.sides[0]) - outcomes.named(query.sides[1])) / 2
        parts["win_rates"] = _rows(win_rates(labels, worth, [columns[n] for n in query.systems]))
    if predictors := [columns[name] for name in query.predictors]:
        fitted = regression(labels, outcome, predictors, query.family == "logistic", cluster)
        parts["coefficients"] = coefficient_rows(fitted)
    is_fitted = any(parts[name] for name in FITTED)
    found.notes = [
        *notes.on_people(figures, sample, query.people),
        *notes.on_sample(figures, sample, len(population.papers), outcome, query.answer),
        *notes.on_covariates([c for c in columns.values() if c is not cluster or c is by]),
        *(notes.on_fit(predictors, cluster) if is_fitted else ()),
        *([outcomes.scale_note] if outcomes.scale_note else ()),
    ]
    return found


class _Outcomes:
    """What each answer counts as: for one answer, a group of labels, or the scale."""

    def __init__(self, sample: Sample, module: Module | None, groups: dict[str, Any]) -> None:
        self.module, self.groups, self._labels = module, groups, sample.labels
        self.is_scale = bool(module and module.kind is Kind.ORDINAL)
        self.names = [o.name for o in module.options] if module else list(sample.labels.answers)
        self.scale_note, self._scale = "", np.arange(1.0, len(self.names) + 1)
        try:
            self._scale = self._labels.scale() if self.is_scale else self._scale
        except Refusal:
            self.scale_note = f"The scale counts its answers from 1: {', '.join(self.names)}."

    def name_of(self, given: str) -> str:
        known = {name: name for name in (*self.names, *self.groups)}
        for option in self.module.options if self.module else ():
            known |= {str(other): option.name for other in (option.value, *option.aliases)}
        alike = {spelling(other): name for other, name in known.items()}
        if not (found := known.get(given) or alike.get(spelling(given))):
            names = ", ".join((*self.names, *self.groups))
            raise Refusal(f"“{given}” is not one of the answers: {names}.")
        return found

    def named(self, name: str) -> NDArray:
        members = self.groups.get(name, (name,))
        return np.array([n in members for n in self.names], float) if name else self._scale


def _completed(query: Query, outcomes: _Outcomes, population: Population) -> Query:
    answer = outcomes.name_of(query.answer) if query.answer else ""
    if not answer and not outcomes.is_scale:
        if query.predictors and len(outcomes.names) > 2:
            raise Refusal(f"A regression needs an answer. Name one of {', '.join(outcomes.names)}.")
        answer = next(iter(outcomes.groups), outcomes.names[0])
    if query.family == "logistic" and query.predictors and not answer:
        raise Refusal("A logistic regression needs an answer. A scale’s value takes a linear one.")
    if query.groups and (len(set(query.groups)) != 2 or not query.by):
        raise Refusal("A difference needs a covariate to group by, and two of its values.")
    compared = outcomes.module.compares if outcomes.module else None
    sides = query.sides or (compared.answers if compared else ()) if query.systems else ()
    if query.systems and (len(query.systems) > 2 or len(set(map(outcomes.name_of, sides))) != 2):
        raise Refusal(
            "A win rate needs one or two covariates that name the systems, and the two answers "
            "that prefer the first side and the second."
        )
    filled = {
        "answer": answer,
        "family": (query.family or ("logistic" if answer else "linear")) * bool(query.predictors),
        "predictors": tuple(dict.fromkeys(query.predictors)),
        "cluster": population.cluster if query.cluster is None else query.cluster,
        "sides": tuple(map(outcomes.name_of, sides)),
    }
    return query.model_copy(update=filled)


def _columns(query: Query, population: Population, rows: NDArray) -> dict[str, Column]:
    is_by_paper = query.cluster == PAPER and PAPER not in population.covariates
    cluster = "" if is_by_paper else query.cluster
    names = list(
        dict.fromkeys(filter(None, (query.by, *query.predictors, *query.systems, cluster)))
    )
    for name in (*names, *query.categorical):
        if name not in population.covariates:
            typed = (f'"{n}"' if "," in n else n for n in population.covariates)
            known = ", ".join(typed) or "none"
            if any(n.startswith(f"{name},") for n in population.covariates):
                known += ". In a list, a name with a comma needs those double quotes"
            raise Refusal(f"The corpus has no covariate “{name}”. It has: {known}.")
    found = population.columns(names) + [Column(PAPER, (), population.papers)] * is_by_paper
    return {
        c.name: replace(c.take(rows), is_numeric=c.is_numeric and c.name not in query.categorical)
        for c in found
    }


def _pair(named: Sequence[str], by: Column, groups: list[Any]) -> list[Any]:
    """With just two groups, the second less the first, as a coefficient would be."""
    known = {spelling(g): g for g in groups} | {str(g): g for g in groups}
    if unknown := [name for name in named if name not in known and spelling(name) not in known]:
        values = ", ".join(map(str, groups[:30]))
        raise Refusal(f"{by.name} has no value “{unknown[0]}”. It has: {values}.")
    pair = [known[name if name in known else spelling(name)] for name in named]
    return pair or (groups[::-1] if len(groups) == 2 else [])


def _rows(found: Sequence[tuple[Any, Any]], **more: str) -> list[Row]:
    return [{"group": group, **more} | estimate_row(estimate) for group, estimate in found]
