from typing import Any

from django import forms
from django.db.models import QuerySet

from annotation.models import Study
from nlpgen_site.names import LONGEST_NAME
from pipeline.engines.trained.storage import LARGEST_MEGABYTES
from pipeline.models import Run, TrainedModel


class LearningForm(forms.Form):
    origin = forms.ChoiceField(label="Learn from")
    method = forms.ChoiceField(
        choices=TrainedModel.Method.choices,
        initial=TrainedModel.Method.SVM,
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        origins: dict[tuple[str, str], QuerySet[Run] | QuerySet[Study]] = {
            ("run", "A run’s labels"): Run.objects.filter(is_archived=False),
            ("study", "A study’s audited answers"): Study.objects.all(),
        }
        self.fields["origin"].choices = self.origins = [  # type: ignore[attr-defined]
            (title, [(f"{kind}:{one}", f"{one} ({one.scheme.name})") for one in found])
            for (kind, title), all_of in origins.items()
            if (found := all_of.order_by("-pk"))
        ]


class TrainForm(LearningForm):
    name = forms.CharField(label="Model name", max_length=LONGEST_NAME)


class ValidationForm(LearningForm):
    module = forms.CharField(
        required=False, max_length=60, help_text="Leave it empty to predict the scheme’s labels."
    )
    folds = forms.IntegerField(
        initial=10, min_value=2, help_text="The documents are dealt into this many groups."
    )
    ablation = forms.BooleanField(
        label="Try each kind of feature alone, and left out",
        required=False,
        help_text="This takes about eight times as long.",
    )


class UploadForm(forms.Form):
    name = forms.CharField(label="Model name", max_length=LONGEST_NAME)
    file = forms.FileField(
        help_text="The .json.gz file downloaded from a model’s page. It holds only names and "
        "numbers, so loading it runs no code.",
        widget=forms.FileInput({"accept": ".gz"}),
    )

    def clean_file(self) -> bytes:
        file = self.cleaned_data["file"]
        if file.size > LARGEST_MEGABYTES * 2**20:
            raise forms.ValidationError(f"A model is at most {LARGEST_MEGABYTES} MB.")
        return file.read()
