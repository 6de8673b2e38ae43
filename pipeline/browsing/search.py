"""Which of a run's sentences someone asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet

from nlpgen_site.errors import Refusal
from pipeline.browsing.word_search import Term
from pipeline.corpora.covariates import has_covariate
from pipeline.models import Result, Run
from pipeline.runs.controls import failed
from pipeline.runs.results import where
from pipeline.schemes.answers import from_cell
from pipeline.schemes.module import Conditions
from pipeline.schemes.scheme import Scheme

MOST_LISTED = 5000
"""Of a search by words or covariates, which reads sentences until it has this many."""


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
    covariates: dict[str, str] = field(default_factory=dict)
    """The value that each must have, by heading. An empty one finds those that lack it."""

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
        for heading, value in self.covariates.items():
            found = found.filter(has_covariate("sentence__paper", heading, value))
        return found.filter(*(term.condition("sentence__text") for term in self.terms))

    def sentence_ids(self, run: Run) -> QuerySet[Result, int]:
        return self.results(run).order_by("sentence_id").values_list("sentence_id", flat=True)

    def listed(self, run: Run) -> tuple[QuerySet[Result, int] | list[int], bool]:
        """The ids to page through, and whether there are more."""
        if not self.terms and not self.covariates:
            return self.sentence_ids(run), False
        first = list(self.sentence_ids(run)[: MOST_LISTED + 1])
        return first[:MOST_LISTED], len(first) > MOST_LISTED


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
            raise Refusal(f"There is only ever one answer to {name}. Choose one.")
    return answers
