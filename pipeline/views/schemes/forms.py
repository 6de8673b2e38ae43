from typing import Any

from django import forms

from nlpgen_site.errors import Refusal
from pipeline.models import SchemeVersion
from pipeline.scheme_store import scheme_names, version_of
from pipeline.schemes.files import LARGEST_FILE, zip_files
from pipeline.schemes.loading import builtin_names, from_files, validated
from pipeline.schemes.scheme import SCHEME_NAME, Scheme


class UploadForm(forms.Form):
    file = forms.FileField(
        label="The scheme’s folder, zipped",
        widget=forms.FileInput({"accept": ".zip"}),
        help_text="It is checked first. Under a name that you have used, it is a new version.",
    )

    def scheme(self) -> Scheme:
        file = self.cleaned_data["file"]
        return from_files(zip_files(file, file.name))


class InstructionsField(forms.CharField):
    def __init__(self, rows: int = 12, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        # Four bytes a character at most, so that a download can be uploaded again.
        super().__init__(max_length=LARGEST_FILE // 4 - 1, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WordingForm(forms.Form):
    """Whatever people and the model read. Changing the structure takes an upload."""

    def __init__(self, version: SchemeVersion, data: Any = None) -> None:
        super().__init__(data)
        self._name = version.name
        # Someone else may save meanwhile, and their modules may not line up with these fields.
        self.fields["based_on"] = forms.IntegerField(
            initial=version.version, widget=forms.HiddenInput
        )
        self._declared = declared = version.editable.model_dump(mode="json")
        self._places: dict[str, tuple[dict[str, Any], str]] = {}
        self.is_copy = version.name in builtin_names()
        about = [self._add(declared, "title"), self._add(declared, "summary", required=False)]
        if self.is_copy:
            self.fields["name"] = forms.RegexField(
                SCHEME_NAME,
                label="Name for your copy",
                initial=f"my-{version.name}",
                error_messages={"invalid": "Use up to 60 small letters, digits and hyphens."},
            )
            about.insert(0, self["name"])
        self.groups = [("The scheme", about)]
        for module, parsed in zip(declared["modules"], version.scheme.modules, strict=True):
            fields = [self._add(module, key) for key in ("title", "question", "instructions")]
            fields += [
                self._add(option, "words", f"What “{named.name}” means", required=False)
                for option, named in zip(module["options"], parsed.options, strict=True)
            ]
            self.groups.append((f"Module {parsed.name}", fields))
        if labels := declared["labels"]:
            fields = [self._add(one, "description", one["name"], required=False) for one in labels]
            self.groups.append(("What each label means", fields))

    def scheme(self) -> Scheme:
        if self.cleaned_data["based_on"] != version_of(self._name, None).version:
            raise Refusal("The scheme has changed since you opened this page. Open it again.")
        for name, (table, key) in self._places.items():
            table[key] = self.cleaned_data[name]
        if self.is_copy:
            self._declared["name"] = name = self.cleaned_data["name"]
            if name in scheme_names():
                raise Refusal(f"There is already a scheme called “{name}”. Choose another name.")
        return validated(self._declared)

    def _add(
        self, table: dict[str, Any], key: str, label: str = "", required: bool = True
    ) -> forms.BoundField:
        name = f"{key}_{len(self._places)}"
        kind = InstructionsField if key == "instructions" else forms.CharField
        self.fields[name] = kind(label=label or key.title(), initial=table[key], required=required)
        self._places[name] = table, key
        return self[name]
