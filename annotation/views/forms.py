"""What the forms of a study's pages share."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, QueryDict

from annotation.models import Study
from annotation.studies.cells import answer_in_words
from nlpgen_site.errors import Refusal
from nlpgen_site.uploads import MultipleFileField, encoding_field
from pipeline.schemes.answers import in_words
from pipeline.schemes.module import Kind, Module


class UploadForm(forms.Form):
    uploads = MultipleFileField(
        label="Workbooks or judgement tables", help_text="As many as you like, or a zip of them."
    )
    encoding = encoding_field()
    simulated = forms.BooleanField(
        label="These are simulated: no person made them",
        help_text="This marks the whole study as simulated, for good.",
        required=False,
    )


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a form with no page of its own on which to show its errors."""
    if not form.is_valid():
        raise Refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


def module_of(study: Study, name: str) -> Module:
    if name not in study.modules:
        raise Http404
    return study.scheme.module(name)


def lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


def answer_field(module: Module, label: str) -> forms.Field:
    """Cleans to text that `typed_answer` reads."""
    if module.is_categorical:
        options = [(answer_in_words(module, v), in_words(module, v)) for v in module.values]
        return forms.ChoiceField(label=label, choices=options, widget=forms.RadioSelect)
    hint = _fragment_hint(module) if module.kind is Kind.FRAGMENTS else ""
    return forms.CharField(label=label, widget=lines(4 if hint else 2), help_text=hint)


def _fragment_hint(module: Module) -> str:
    tags = (f"{d.name}: {' / '.join(o.name for o in d.options)}" for d in module.dimensions)
    return f"One fragment a line, followed by its tags: {{{'; '.join(tags)}}}"
