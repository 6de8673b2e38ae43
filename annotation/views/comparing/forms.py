from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q

from annotation.models import Study
from pipeline.engines.options import MONEY, ModelOptions, as_asked, model_options
from pipeline.models import Result, Run
from pipeline.models.schemes import scheme_with
from pipeline.runs.keys import kept_key
from pipeline.runs.last_server import last_model_run, server_of
from pipeline.schemes.module import Module
from pipeline.views.runs.forms import EFFORT_CHOICES, OfferedPricesForm, ServerForm


class CompareForm(forms.Form):
    runs = forms.ModelMultipleChoiceField(Run.objects.none(), widget=forms.CheckboxSelectMultiple)
    against = forms.ModelChoiceField(
        Run.objects.none(), label="Test against", required=False, empty_label="The first"
    )

    def __init__(self, study: Study, data: Any) -> None:
        """It starts with the runs that have been scored, but for tries that have no result yet."""
        judged = Result.objects.filter(
            run=OuterRef("run"), sentence__in=study.items.values("sentence")
        )
        scored = study.scored_runs.filter(
            Q(tried_module="") | Exists(judged), run__is_archived=False
        )
        usual = [*filter(None, [study.run_id]), *scored.values_list("run", flat=True)]
        is_chosen = "runs" in data or "against" in data
        super().__init__(data if is_chosen else {"runs": usual, "against": study.run_id})
        alike = [
            digest
            for digest in Run.objects.order_by().values_list("scheme_version", flat=True).distinct()
            if set(scheme_with(digest).module_names) & set(study.modules)
        ]
        offered = Q(pk__in=usual) | Q(is_archived=False, draft=None, scheme_version__in=alike)
        fields: dict[str, Any] = self.fields
        fields["runs"].queryset = Run.objects.filter(offered).order_by("pk")
        fields["against"].queryset = fields["runs"].queryset
        fields["runs"].error_messages["required"] = "Tick at least one run."


class TryForm(ServerForm, OfferedPricesForm):
    instructions = forms.CharField(widget=forms.Textarea({"rows": 14}), required=False)
    question = forms.CharField()
    model = forms.CharField(required=False, help_text="Leave it empty if the server has just one.")
    reasoning_effort = forms.ChoiceField(required=False, choices=EFFORT_CHOICES)

    def __init__(self, data: Any, module: Module, like: Run | None) -> None:
        """It offers the settings of `like`, or else the server of the last run, with its key."""
        is_own = like and like.engine == Run.Engine.LLM and not like.is_imported
        self._like = like if is_own else last_model_run()
        known = as_asked(like.settings) if like and is_own else server_of(self._like)
        self._settings = ModelOptions().model_dump() | known
        wording = {"instructions": module.instructions, "question": module.question}
        super().__init__(data, initial=self._settings | wording)
        if self._like and kept_key(self._like) != (self._settings["url"], ""):
            usual = str(self.fields["key"].help_text).replace("Leave", "Elsewhere, leave", 1)
            self.fields["key"].help_text = (
                f"Leave it empty to reuse the key of “{self._like}”, which goes only to "
                f"{self._settings['url']}. {usual}"
            )

    def clean(self) -> None:
        self.check_prices()

    def wording(self) -> dict[str, str]:
        given = self.cleaned_data
        return {name: given[name].replace("\r\n", "\n") for name in ("instructions", "question")}

    def options_and_key(self, module: str) -> tuple[ModelOptions, str]:
        """Replies are reused, so that only the changed prompt costs calls."""
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        given |= {name: self.cleaned_data[name] for name in MONEY}
        by_rules = [name for name in self._settings["rule_modules"] if name != module]
        options = model_options(self._settings | given | {"fresh": False, "rule_modules": by_rules})
        key = given["key"]
        if self._like and not key and options.url == self._like.settings["url"]:
            options.url, key = kept_key(self._like)
        return options, key
