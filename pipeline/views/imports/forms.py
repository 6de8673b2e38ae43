from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings

from nlpgen_site.names import LONGEST_NAME
from nlpgen_site.uploads import MultipleFileField, encoding_field, files_in, keep_uploads
from pipeline.scheme_store import scheme_names
from pipeline.schemes.loading import DEFAULT_SCHEME


class SourceForm(forms.Form):
    """Files to import: uploaded, or already on the server."""

    files: Any = MultipleFileField(required=False)
    path = forms.CharField(label="Or a path on the server", required=False)
    encoding = encoding_field()
    dry_run = forms.BooleanField(label="Dry run: check it all, and store nothing", required=False)

    def clean_path(self) -> str:
        if not (given := self.cleaned_data["path"].strip("\"'")):
            return ""
        try:
            path = Path(given).expanduser().resolve(strict=True)
        except (OSError, RuntimeError):
            raise forms.ValidationError("The server has no such file or folder.") from None
        if path.is_relative_to(settings.HOME):
            raise forms.ValidationError("That is inside NLPGen’s own data folder.")
        return str(path)

    def clean(self) -> None:
        given = [name for name in ("files", "path") if self.cleaned_data.get(name)]
        if len(given) == 2:
            self.add_error("path", "Upload files or give a path, but not both.")
        elif not given and not {"files", "path"} & set(self.errors):
            self.add_error("files", "Choose a file, or give a path on the server.")

    def job_arguments(self, by_id: int | None) -> dict[str, Any]:
        """What was typed, with the files as `paths` that a worker can read."""
        arguments: dict[str, Any] = self.cleaned_data | {"by_id": by_id}
        files, path = arguments.pop("files"), arguments.pop("path")
        if path:
            return arguments | {"paths": [path], "uploads": ""}
        folder = keep_uploads(files if isinstance(files, list) else [files])
        return arguments | {"paths": list(map(str, files_in(folder))), "uploads": str(folder)}


def _corpus_field(help_text: str) -> forms.CharField:
    widget = forms.TextInput({"list": "corpus-names", "autocomplete": "off"})
    return forms.CharField(max_length=LONGEST_NAME, widget=widget, help_text=help_text)


class PapersForm(SourceForm):
    corpus = _corpus_field("A new name starts a corpus; an existing one adds to it.")
    files = MultipleFileField(
        required=False, help_text="Choose as many as you like. To send a folder, zip it first."
    )
    field_order = ["corpus"]


class LabelsForm(SourceForm):
    corpus = _corpus_field("New or existing. Sentences that it lacks are created.")
    run = forms.CharField(label="Name for the run", max_length=LONGEST_NAME)
    scheme = forms.ChoiceField(
        choices=lambda: [(name, name) for name in scheme_names()], initial=DEFAULT_SCHEME
    )
    files = forms.FileField(label="Label table, or archive of pass files", required=False)
    field_order = ["corpus", "run", "scheme"]


class MetadataForm(SourceForm):
    files = forms.FileField(label="Table", required=False)
