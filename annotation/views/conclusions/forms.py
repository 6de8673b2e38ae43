from typing import Any

from django import forms
from django.http import QueryDict

from annotation.models import Study
from annotation.reports.loading import columns_of
from annotation.stats.conclusions.concluding import MOST_GROUPS
from annotation.stats.conclusions.population import PAPER
from annotation.stats.conclusions.query import Query
from annotation.stats.conclusions.sample import checked_question, questions_of
from pipeline.schemes.module import Kind

NO_CLUSTER = "-"
_PAIRS = {"groups": ("group", "other_group"), "systems": ("system", "other_system")}
_PAIRS["sides"] = ("side", "other_side")


def _choice(label: str, help_text: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, help_text=help_text, required=False)


def _ticks(label: str, help_text: str = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, required=False, widget=forms.CheckboxSelectMultiple
    )


class QueryForm(forms.Form):
    """Its choices follow what is chosen. One that another choice has outdated is dropped."""

    module = _choice("Question")
    answer = _choice("Answer")
    by = _choice("Group by", "Two groups give their difference, and numbers give a trend.")
    group = _choice("Compare")
    other_group = _choice("With")
    predictors = _ticks("Predictors", "Tick any for a regression.")
    categorical = _ticks("Take these numbers as categories")
    family = _choice("Regression")
    cluster = _choice("Cluster by", "Texts that belong together tell less than separate ones.")
    people = _choice("People’s answer")
    system = _choice("First system")
    other_system = _choice("Second system")
    side = _choice("The first wins on")
    other_side = _choice("The second wins on")

    def __init__(self, study: Study, protocols: list[str], data: QueryDict) -> None:
        self._given = data.copy()
        super().__init__(self._given)
        scheme, columns = study.scheme, columns_of(study)
        questions, names = questions_of(scheme, study.modules), columns.covariates
        self._offer("module", [(name, scheme.title_of(name)) for name in questions])
        question = checked_question(scheme, study.modules, self._given.get("module", ""))
        module = scheme.module(question) if question in scheme.module_names else None
        answers = (
            [o.name for o in module.options] if module else [*scheme.groups, *scheme.label_names]
        )
        is_scale = bool(module and module.kind is Kind.ORDINAL)
        self._offer("answer", [("", "The scale’s value")] * is_scale + _same(answers))
        self._given.setdefault("answer", "" if is_scale else answers[0])
        self._offer("by", [("", "Nothing"), *_same(names)])
        self._offer("predictors", _same(names))
        used = [*filter(None, [self._given.get("by")]), *self._given.getlist("predictors")]
        found = {column.name: column for column in columns.columns(used)}
        by = found.get(self._given.get("by", ""))
        groups = _same(by.levels) if by and 2 <= len(by.levels) <= MOST_GROUPS else []
        self._offer(
            "categorical", _same([n for n, c in found.items() if c.is_numeric and c.levels[2:]])
        )
        is_either = self._given.getlist("predictors") and self._given["answer"]
        families = [("logistic", "Logistic"), ("linear", "Linear")]
        self._offer("family", families if is_either else [])
        usual = [("", f"Default: {columns.usual_cluster or 'nothing'}"), (NO_CLUSTER, "Nothing")]
        clusters = dict.fromkeys([PAPER] * columns.has_papers + names)
        self._offer("cluster", [*usual, *_same(clusters)] if used else [])
        majorities = [(name, f"The {name} majority") for name in protocols]
        self._offer("people", [("audited", "The audited answer"), *majorities])
        is_pair = bool(module and len(module.reads) > 1 and scheme.fields and names)
        has_sides = bool(module and module.compares and module.compares.answers)
        for name in _PAIRS["groups"]:
            self._offer(name, groups and [("", "—"), *groups])
        self._offer("system", [("", "No win rates"), *_same(names)] * is_pair)
        is_pair = bool(self._given.get("system"))
        self._offer("other_system", [("", "In the same column"), *_same(names)] * is_pair)
        for name in _PAIRS["sides"]:
            self._offer(name, [("", "—"), *_same(answers)] * (is_pair and not has_sides))

    def query(self) -> Query:
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        for name, fields in _PAIRS.items():
            given[name] = [given.pop(field) for field in fields if field in given]
        if len(set(given["groups"])) < 2:
            given["groups"] = []
        if given.get("cluster") == NO_CLUSTER:
            given["cluster"] = ""
        return Query(**given)

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field: Any = self.fields[name]
        field.choices, known = choices, dict(choices)
        if kept := [value for value in self._given.getlist(name) if value in known]:
            self._given.setlist(name, kept)
        else:
            self._given.pop(name, None)
        if not choices:
            del self.fields[name]


def as_parameters(query: Query) -> str:
    """The query string at which `QueryForm` asks this."""
    given, parameters = query.model_dump(), QueryDict(mutable=True)
    for name, fields in _PAIRS.items():
        given |= dict(zip(fields, given.pop(name), strict=False))
    given["cluster"] = NO_CLUSTER if query.cluster == "" else query.cluster
    for name, value in given.items():
        if value:
            parameters.setlist(name, [value] if isinstance(value, str) else list(value))
    return parameters.urlencode()


def _same(values: Any) -> list[tuple[str, str]]:
    return [(str(value), str(value)) for value in values]


class GrowthForm(forms.Form):
    module = forms.ChoiceField(label="For", required=False)
    margin = forms.FloatField(
        label="Margin to reach, in points",
        min_value=0.1,
        max_value=50,
        required=False,
        widget=forms.NumberInput(attrs={"step": "any"}),
    )

    def __init__(self, study: Study, data: QueryDict) -> None:
        super().__init__(data.copy(), auto_id="growth_%s")
        field: Any = self.fields["module"]
        questions = questions_of(study.scheme, study.modules)
        field.choices = [(name, study.scheme.title_of(name)) for name in questions]
