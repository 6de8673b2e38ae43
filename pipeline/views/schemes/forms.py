from collections.abc import Mapping
from typing import Any

from django import forms

from nlpgen_site.errors import Refusal
from pipeline.models import SchemeVersion
from pipeline.scheme_store import scheme_names, version_of
from pipeline.schemes.files import LARGEST_FILE, zip_files
from pipeline.schemes.loading import builtin_names, from_files, validated
from pipeline.schemes.module import Kind
from pipeline.schemes.outline import KINDS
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


def kind_field(others: Mapping[str, str] | None = None) -> forms.ChoiceField:
    kinds = {kind.value: KINDS[kind] for kind in (Kind.YES_NO, Kind.CHOICE, Kind.ORDINAL)}
    return forms.ChoiceField(
        label="The answer is", choices={**kinds, **(others or {})}, widget=forms.RadioSelect
    )


class TypedQuestionForm(forms.Form):
    """A question as a PI types it, for a table or for a scheme that exists."""

    question = forms.CharField(
        max_length=500,
        widget=forms.TextInput({"placeholder": "For example: Is this review about delivery?"}),
    )
    title = forms.CharField(label="Short name", max_length=40)
    kind = kind_field()
    answers = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line; a scale runs from lowest to highest. "
        "You can say what each means after a colon, as in “mixed: both praise and blame”.",
    )
    instructions = InstructionsField(
        rows=4,
        required=False,
        help_text="The criteria that a model and your annotators both get. Markdown works.",
    )


def based_on_field(version: SchemeVersion) -> forms.IntegerField:
    """Someone else may save meanwhile, and their modules may not line up with a form's fields."""
    return forms.IntegerField(initial=version.version, widget=forms.HiddenInput)


def refuse_if_outdated(name: str, based_on: object) -> None:
    if str(based_on) != str(version_of(name, None).version):
        raise Refusal("The scheme has changed since you opened this page. Open it again.")


class WordingForm(forms.Form):
    """Whatever people and the model read."""

    def __init__(self, version: SchemeVersion, data: Any = None) -> None:
        super().__init__(data)
        self._name = version.name
        self.fields["based_on"] = based_on_field(version)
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
            self.groups.append((parsed.title, fields))
        if labels := declared["labels"]:
            fields = [self._add(one, "description", one["name"], required=False) for one in labels]
            self.groups.append(("What each label means", fields))

    def scheme(self) -> Scheme:
        refuse_if_outdated(self._name, self.cleaned_data["based_on"])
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
