import os
from contextlib import suppress
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.urls import reverse_lazy
from django.utils.html import format_html

from nlpgen_site.errors import Refusal
from nlpgen_site.names import LONGEST_NAME
from pipeline.engines.llm.server import Server
from pipeline.engines.options import EFFORTS, ModelOptions, model_options
from pipeline.models import Corpus, Run, TrainedModel
from pipeline.runs.keys import kept_key
from pipeline.runs.last_server import last_model_run, server_of
from pipeline.scheme_store import current_version, scheme_names
from pipeline.schemes.copies import true_summary
from pipeline.schemes.loading import DEFAULT_SCHEME
from pipeline.schemes.scheme import BASELINE_WARNING, RULE_WARNINGS

ABOUT_RULES = " ".join(["Needs no GPU.", BASELINE_WARNING, *RULE_WARNINGS.values()])
EFFORT_CHOICES = [("", "The server’s default"), *((effort, effort) for effort in EFFORTS)]


def _described(title: str, description: str) -> str:
    return format_html('<b>{}</b> <span class="muted">{}</span>', title, description)


class ServerForm(forms.Form):
    url = forms.CharField(
        label="Server address",
        required=False,
        help_text="Any OpenAI-compatible server, such as vLLM. It usually ends in /v1.",
        widget=forms.TextInput({"placeholder": "http://localhost:8000/v1", "inputmode": "url"}),
    )
    key = forms.CharField(
        required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    concurrency = forms.IntegerField(
        label="Calls at once", required=False, min_value=1, help_text="For each worker."
    )
    max_tokens = forms.IntegerField(
        label="Token limit", required=False, min_value=1, help_text="For one reply."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        blank = "to use NLPGEN_API_KEY" if os.environ.get("NLPGEN_API_KEY") else "if none is needed"
        self.fields["key"].help_text = (
            f"Leave it empty {blank}. It is kept in a private file for the workers, "
            "and never shown or exported."
        )

    def clean_url(self) -> str:
        """A key inside the address is used, but is not sent back if the form is shown again."""
        url, shown = self.cleaned_data["url"], ""
        with suppress(Refusal):
            shown = Server(url).address
        if shown or "@" in url or "?" in url:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["url"] = shown
        return url


class PriceForm(forms.Form):
    input_price = forms.FloatField(required=False, min_value=0, help_text="Of a million tokens.")
    output_price = forms.FloatField(required=False, min_value=0, help_text="Of a million tokens.")
    cost_limit = forms.FloatField(required=False, min_value=0, help_text="The run pauses at it.")


class OfferedPricesForm(PriceForm):
    """For a form that starts from an earlier run's `url`, `model` and prices."""

    same_prices = forms.BooleanField(label="These prices hold for this model too", required=False)
    doubts_prices = False

    def check_prices(self) -> None:
        """Another model's prices would give a wrong cost, with nothing to show it."""
        given, was = self.cleaned_data, self.initial
        is_other = any(given.get(name, "").rstrip("/") != was[name] for name in ("url", "model"))
        prices = ("input_price", "output_price")
        are_kept = all(was[name] is not None and given.get(name) == was[name] for name in prices)
        self.doubts_prices = is_other and are_kept
        if self.doubts_prices and not given["same_prices"]:
            self.add_error(
                None,
                f"The prices are still those of {was['model']} at {was['url']}. Change them, "
                "empty them, or tick that they hold."
                + (" Type the key again too." if given.get("key") else ""),
            )


class EngineForm(ServerForm, OfferedPricesForm):
    scheme = forms.ChoiceField(
        widget=forms.RadioSelect(
            {
                "hx-get": reverse_lazy("new_run"),
                "hx-target": "#rule-modules",
                "hx-select": "#rule-modules",
                "hx-swap": "outerHTML",
            }
        )
    )
    every_sentence = forms.BooleanField(
        label="Label every section",
        required=False,
        help_text="For papers. Otherwise a run takes only the sections that its scheme names.",
    )
    engine = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            (Run.Engine.LLM, _described("Language model", "Asks a model server, and votes.")),
            (Run.Engine.RULES, _described("Rule baseline", ABOUT_RULES)),
            (
                Run.Engine.TRAINED,
                _described("Trained model", "Needs no GPU. It has learnt from other labels."),
            ),
        ],
    )
    trained_model = forms.ChoiceField(required=False, help_text="It brings its own scheme.")
    model = forms.CharField(required=False, help_text="Leave it empty if the server has just one.")
    passes = forms.IntegerField(required=False, min_value=1, help_text="Votes on each answer.")
    temperature = forms.FloatField(required=False, min_value=0)
    reasoning_effort = forms.ChoiceField(
        required=False, choices=EFFORT_CHOICES, help_text="The NLPGenX paper used high."
    )
    all_passes = forms.BooleanField(
        label="Ask every pass",
        required=False,
        help_text="Otherwise voting stops once the majority is certain. The labels are the same.",
    )
    fresh = forms.BooleanField(
        label="Reuse no stored replies",
        required=False,
        help_text="Otherwise a prompt that this model has answered before is not asked again.",
    )
    structured = forms.BooleanField(
        label="Ask for JSON from the start",
        required=False,
        help_text="It saves calls with a small model that leaves out the answer line.",
    )
    rule_modules = forms.MultipleChoiceField(
        label="Modules for the rule engine to answer instead",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They cost no calls, but are only as good as the rule baseline.",
    )

    def __init__(
        self, data: Any, initial: dict[str, Any], files: Any = None, like: Run | None = None
    ) -> None:
        """It offers the server of `like` or of the last run, with that run's key."""
        self._earlier = like if like and "url" in like.settings else last_model_run()
        server = server_of(self._earlier)
        usual = {"scheme": DEFAULT_SCHEME, "engine": "llm" if server["url"] else "rules"}
        super().__init__(
            data, files, initial=ModelOptions().model_dump() | server | usual | initial
        )
        if self._earlier and kept_key(self._earlier)[1]:
            reuse = f"Leave it empty to use the key that was given for {server['url']}."
            self.fields["key"].help_text = reuse
        first = self.initial["scheme"]
        names = sorted(scheme_names(), key=lambda n: (n != first, not n.startswith(DEFAULT_SCHEME)))
        schemes = {name: current_version(name).scheme for name in names}
        self.fields["scheme"].choices = [  # type: ignore[attr-defined]
            (name, _described(name, true_summary(scheme) or scheme.title))
            for name, scheme in schemes.items()
        ]
        trained = TrainedModel.objects.defer("arrays").order_by("-pk")
        self._learnt = {model.name: model.scheme.name for model in trained}
        self.fields["trained_model"].choices = [  # type: ignore[attr-defined]
            (name, f"{name} ({scheme})") for name, scheme in self._learnt.items()
        ]
        chosen = schemes.get(self["scheme"].value())
        modules = chosen.modules if chosen and chosen.rules else ()
        self.fields["rule_modules"].choices = [(m.name, m.title) for m in modules]  # type: ignore[attr-defined]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("engine") == Run.Engine.TRAINED and given.get("trained_model"):
            given["scheme"] = self._learnt[given["trained_model"]]
        if given.get("engine") == Run.Engine.LLM:
            self.check_prices()
        earlier = self._earlier
        if earlier and not given.get("key") and given.get("url") == earlier.settings["url"]:
            given["url"], given["key"] = kept_key(earlier)

    @property
    def has_unusual_limits(self) -> bool:
        """They may be the last server's, so they must not be out of sight."""
        usual = ModelOptions()
        return any(self.initial[n] != getattr(usual, n) for n in ("max_tokens", "concurrency"))

    def options(self) -> ModelOptions:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if given["engine"] == Run.Engine.TRAINED:
            given["model"] = given["trained_model"]
        return model_options(given | {"rule_modules": sorted(given["rule_modules"])})


def offered_corpora() -> QuerySet[Corpus]:
    return Corpus.objects.filter(is_archived=False).order_by("-pk")


class RunForm(EngineForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    corpus = forms.ModelChoiceField(offered_corpora(), empty_label=None)

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Run.objects.filter(name=name).exists():
            raise forms.ValidationError(
                f"There is already a run called “{name}”. Choose another name."
            )
        return name


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Archive",
        help_text="The zip that “Export the run” or nlpgen export_run wrote.",
        widget=forms.FileInput({"accept": ".zip"}),
    )
    name = forms.CharField(
        label="Run name",
        required=False,
        max_length=LONGEST_NAME,
        help_text="Leave it empty to keep the name it had.",
    )
    corpus = forms.CharField(
        label="Corpus name",
        required=False,
        max_length=LONGEST_NAME,
        help_text="Leave it empty to keep the name it had. What the corpus lacks is added.",
    )
