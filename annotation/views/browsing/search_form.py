"""The filters of a run's Sentences tab. Other pages link to it by these names."""

from typing import Any

from django import forms
from django.http import QueryDict

from nlpgen_site.errors import Refusal
from nlpgen_site.forms import refusals_on
from pipeline.browsing.search import Search, answers_in, labels_in
from pipeline.browsing.word_search import terms_in
from pipeline.models import Run, Section

ANY = ("", "Any")
PAPER_FIELDS = {"venue": "venue", "year": "year", "track": "track", "paper": "name"}
MOST_CHOICES = 500


class SearchForm(forms.Form):
    q = forms.CharField(label="Words", required=False, max_length=300)
    label = forms.CharField(required=False, strip=False, widget=forms.Select)
    section = forms.ChoiceField(required=False, choices=[ANY, *Section.choices])
    venue = forms.CharField(required=False, strip=False, widget=forms.Select)
    year = forms.IntegerField(required=False, min_value=0, max_value=32767, widget=forms.Select)
    track = forms.CharField(required=False, strip=False, widget=forms.Select)
    paper = forms.CharField(required=False)
    covariate = forms.ChoiceField(required=False)
    value = forms.CharField(label="Its value", required=False)
    tied = forms.BooleanField(label="With a tied vote", required=False)
    failed = forms.BooleanField(label="Failed", required=False)

    def __init__(self, data: QueryDict, run: Run) -> None:
        super().__init__(data)
        self.run, self.answers = run, data.getlist("answer")
        self.unit, self._whole = run.corpus.nouns.sentence, run.corpus.nouns.paper
        self.fields["paper"].label = f"{self._whole.capitalize()}’s name"
        self.fields["covariate"].choices = [ANY, *((h, h) for h in run.corpus.covariates)]  # type: ignore[attr-defined]
        self.search: Search | None = None
        if self.is_valid():
            with refusals_on(self):
                self.search = self._search(self.cleaned_data)

    def selects(self) -> list[forms.BoundField]:
        """Those that have something to choose from."""
        scheme, papers = self.run.scheme, self.run.corpus.papers
        offered: dict[str, list[Any]] = {"label": [*scheme.label_names, *scheme.groups]}
        facts = list(papers.values("venue", "year", "track").distinct().order_by())
        for name in ("venue", "year", "track"):
            offered[name] = sorted({str(each[name]) for each in facts if each[name]})[:MOST_CHOICES]
        shown = [self["section"]] if self.unit == "sentence" or self.data.get("section") else []
        for name, found in offered.items():
            if choices := dict.fromkeys(map(str, filter(None, [*found, self.data.get(name)]))):
                self.fields[name].widget.choices = [ANY, *((value, value) for value in choices)]
                shown.insert(0 if name == "label" else len(shown), self[name])
        return shown

    def answer_selects(self) -> list[dict[str, Any]]:
        chosen = self.search.answers if self.search else {}
        return [
            {"module": module, "chosen": chosen.get(module.name)}
            for module in self.run.scheme.modules
            if module.is_categorical
        ]

    def _search(self, given: dict[str, Any]) -> Search:
        scheme, paper = self.run.scheme, given["paper"]
        if paper and not self.run.corpus.papers.filter(name=paper).exists():
            corpus = self.run.corpus
            raise Refusal(f"The corpus “{corpus}” has no {self._whole} called “{paper[:100]}”.")
        if given["value"] and not given["covariate"]:
            raise Refusal("Choose the covariate that should have this value.")
        return Search(
            terms=terms_in(given["q"]),
            labels=labels_in(scheme, given["label"]) if given["label"] else (),
            answers=answers_in(scheme, self.answers),
            section=given["section"],
            paper_facts={
                field: given[name]
                for name, field in PAPER_FIELDS.items()
                if given[name] not in ("", None)
            },
            tied=given["tied"],
            failed=given["failed"],
            covariates={given["covariate"]: given["value"]} if given["covariate"] else {},
        )
