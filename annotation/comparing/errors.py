"""Where people and a run part, by kind of confusion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.models import Item, Judgement, Study
from annotation.stats.audited import audited_answers, item_weights
from annotation.stats.study import StudyFigures
from annotation.stats.tables import ItemRow
from pipeline.models import Run
from pipeline.runs.results import votes_of
from pipeline.schemes.answers import comparable
from pipeline.schemes.module import Answer, Module


@dataclass
class Confusion:
    title: str
    items: list[tuple[ItemRow, Answer | None]] = field(default_factory=list)
    """Each with people's answer, if they agreed on one."""
    share: float = 0
    """Of the corpus."""


@dataclass(frozen=True)
class Case:
    """One item, with all that could explain an answer."""

    item: Item
    audited: Answer | None
    answers: list[tuple[str, Answer | None, str]]
    """Each run's name, answer and reasoning."""
    comments: list[str]


def confusions(study: Study, figures: StudyFigures, module: Module) -> list[Confusion]:
    """The largest in the corpus first."""
    audited = audited_answers(figures.tables, study.reference, figures.panels)
    kinds: dict[str, Confusion] = {}
    own = {key: found for key, found in audited.items() if key[0] == module.name}
    weights = item_weights(figures.tables, own)
    panels = (p for by in figures.panels.values() for p in by[module.name])
    rejected, total = {p.item.key for p in panels if p.accepted is False}, sum(weights.values())
    for key, found in own.items():
        said, people = found.item.answer, found.answer
        if said is None or (people is None and key not in rejected):
            continue
        if people is None:
            title = "People reject it, and agree on nothing else"
        elif comparable(module, said) == comparable(module, people):
            continue
        elif module.is_categorical:
            title = f"Model “{module.option(said).name}”, people “{module.option(people).name}”"
        else:
            title = "People wrote something else"
        kind = kinds.setdefault(title, Confusion(title))
        kind.items.append((found.item, people))
        kind.share += weights.get(key, 0) / (total or 1)
    return sorted(kinds.values(), key=lambda kind: (-kind.share, -len(kind.items), kind.title))


def cases_of(listed: Sequence[tuple[ItemRow, Answer | None]], runs: Sequence[Run]) -> list[Case]:
    """For one page of items. The runs are of the study's own corpus."""
    items = Item.objects.select_related("sentence__paper").in_bulk([row.id for row, _ in listed])
    votes = {run: votes_of(run, [item.sentence_id for item in items.values()]) for run in runs}
    comments = defaultdict(list)
    said = Judgement.objects.filter(
        assignment__item__in=list(items),
        assignment__batch__participant__exclusion_reason="",
        assignment__is_lapsed=False,
        is_current=True,
    )
    for pk, comment in said.exclude(comment="").values_list("assignment__item", "comment"):
        comments[pk].append(comment)
    cases = []
    for row, audited in listed:
        item = items[row.id]
        cast = ((run.name, votes[run].get(item.sentence_id, {}).get(item.module)) for run in runs)
        answers = [(name, vote.answer, vote.reasoning) for name, vote in cast if vote]
        cases.append(Case(item, audited, answers, comments[item.pk]))
    return cases
