"""Which of a run's sentences someone asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet

from nlpgen_site.errors import Refusal
from pipeline.models import Result, Run
from pipeline.reading.words import Term
from pipeline.runs.results import where
from pipeline.runs.steering import failed
from pipeline.schemes.answers import from_cell
from pipeline.schemes.module import Conditions
from pipeline.schemes.scheme import Scheme

FOUND_AT_ONCE = 5000


@dataclass(frozen=True)
class Search:
    terms: Sequence[Term] = ()
    labels: Sequence[str] = ()
    answers: Conditions = field(default_factory=dict)
    section: str = ""
    paper_facts: dict[str, str | int] = field(default_factory=dict)
    """By the name of a paper's field."""
    tied: bool = False
    failed: bool = False

    def results(self, run: Run) -> QuerySet[Result]:
        found = where(failed(run) if self.failed else run.results.all(), run.scheme, self.answers)
        if self.labels:
            found = found.filter(label__in=self.labels)
        if self.tied:
            found = found.filter(has_tie=True)
        if self.section:
            found = found.filter(sentence__section=self.section)
        if self.paper_facts:
            found = found.filter(sentence__paper__in=run.corpus.papers.filter(**self.paper_facts))
        return found.filter(*(term.condition("sentence__text") for term in self.terms))


class Matches:
    """The ids of the sentences found, for a paginator. A rare word takes one pass, not two."""

    def __init__(self, results: QuerySet[Result]) -> None:
        self.ids = results.order_by("sentence_id").values_list("sentence_id", flat=True)

    @cached_property
    def first(self) -> list[int]:
        return list(self.ids[:FOUND_AT_ONCE])

    def __len__(self) -> int:
        return len(self.first) if len(self.first) < FOUND_AT_ONCE else self.ids.count()

    def __getitem__(self, part: slice) -> list[int]:
        return self.first[part] if part.stop <= FOUND_AT_ONCE else list(self.ids[part])


def labels_in(scheme: Scheme, name: str) -> tuple[str, ...]:
    if name in scheme.label_names:
        return (name,)
    if name not in scheme.groups:
        raise Refusal(f"The scheme {scheme.name} has no label or group “{name[:100]}”.")
    return scheme.groups[name]


def answers_in(scheme: Scheme, written: Iterable[str]) -> Conditions:
    """From texts such as `module:False`."""
    answers: Conditions = {}
    for text in filter(None, written):
        name, _, value = text.partition(":")
        module = scheme.module(name[:100])
        if not module.is_categorical:
            raise Refusal(f"{name} has written answers, so it cannot be a filter.")
        answer = module.option(value if value in module.values else from_cell(module, value, ""))
        if answers.setdefault(name, answer.value) != answer.value:
            raise Refusal(f"A sentence has one answer to {name}. Choose one.")
    return answers
