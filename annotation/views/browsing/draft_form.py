from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils.text import Truncator

from nlpgen_site.names import LONGEST_NAME
from nlpgen_site.uploads import encoding_field
from pipeline.models import Run
from pipeline.views.runs.forms import EngineForm


class DraftForm(EngineForm):
    text = forms.CharField(
        label="Paste the text",
        required=False,
        widget=forms.Textarea({"rows": 9}),
        help_text="An abstract, a section or the whole paper, as plain text or Markdown.",
    )
    file = forms.FileField(
        label="Or upload the paper",
        required=False,
        help_text="PDF, Markdown, plain text, or any other format that a corpus takes.",
    )
    encoding = encoding_field()
    title = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        help_text="Optional. It names the draft in the list.",
    )

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, {"engine": Run.Engine.RULES}, files)

    def clean(self) -> None:
        super().clean()
        given = [name for name in ("text", "file") if self.cleaned_data.get(name)]
        if len(given) == 2:
            self.add_error("file", "Paste the text or upload a file, but not both.")
        elif not given and not {"text", "file"} & set(self.errors):
            self.add_error("text", "Paste some text, or choose a file.")

    def upload(self) -> UploadedFile:
        given = self.cleaned_data
        return given["file"] or SimpleUploadedFile("pasted.txt", given["text"].encode())

    def chosen_title(self) -> str:
        given = self.cleaned_data
        opening = Path(given["file"].name).name if given["file"] else given["text"].splitlines()[0]
        return given["title"] or Truncator(opening.lstrip("# ") or "Draft").chars(60)
