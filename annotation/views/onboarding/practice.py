from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.judging.next_items import shown_inputs
from annotation.models import PracticeItem, Study
from annotation.onboarding import practice as items
from annotation.onboarding.practice_tables import import_practice, practice_header, practice_rows
from annotation.studies.cells import answer_in_words, field_column
from annotation.templatetags.reports import briefly
from annotation.views.forms import answer_field, lines, module_of, posted
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.encodings import reading_as
from nlpgen_site.forms import refusals_on
from nlpgen_site.plurals import counted
from nlpgen_site.uploads import discard_uploads, encoding_field, files_in, keep_uploads
from pipeline.schemes.module import SURROUNDINGS, Module
from pipeline.schemes.scheme import TextField
from pipeline.tables import csv_response


class RulesForm(forms.Form):
    is_on = forms.BooleanField(label="Practise before each question", required=False)
    pass_mark = forms.IntegerField(
        label="Pass mark (%)",
        required=False,
        min_value=1,
        max_value=100,
        help_text="Annotators try again until they reach it. Leave it empty for one try.",
    )


class TableForm(forms.Form):
    file = forms.FileField(
        label="Table",
        help_text="CSV or Excel, with the columns module, sentence, answer and explanation, "
        "and optionally context and heading.",
    )
    encoding = encoding_field()
    replacing = forms.BooleanField(
        label="Replace the present items of the modules in the table", required=False
    )


class IndentedField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return str(value or "").replace("\r\n", "\n").rstrip().lstrip("\n")


class ItemForm(forms.Form):
    heading = forms.CharField(label="Section heading", required=False)
    context = forms.CharField(label="The sentences before it", required=False, widget=lines(2))
    sentence = forms.CharField(widget=lines(2), max_length=20_000)

    def __init__(
        self, data: Any, module: Module, item: PracticeItem | None, fields: Sequence[TextField] = ()
    ) -> None:
        super().__init__(data)
        self.module = module
        for unread in set(SURROUNDINGS).difference(module.reads):
            del self.fields[unread]
        if set(module.reads) <= {*SURROUNDINGS, *(field.name for field in fields)}:
            del self.fields["sentence"]
        for field in fields:
            self.fields[field_column(field.name)] = IndentedField(
                label=field.caption, required=False, widget=lines(4), max_length=100_000
            )
        self.fields["answer"] = answer_field(module, "The right answer")
        self.fields["explanation"] = forms.CharField(
            widget=lines(2), help_text="Shown after the annotator has answered."
        )
        if item:
            self.initial = {
                **items.typed_texts(item),
                "answer": answer_in_words(module, item.answer),
                "explanation": item.explanation,
            }

    def draft(self, study: Study) -> PracticeItem:
        return items.Drafter(study).draft_typed(self.module, self.cleaned_data)


@pi_only
def practice(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    initial = {"is_on": study.asks_practice, "pass_mark": study.pass_mark}
    form = RulesForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            items.set_practice(study, **form.cleaned_data, by=account_of(request))
            messages.success(request, f"Practice is {'on' if study.asks_practice else 'off'}.")
            return redirect("study_practice", pk)
    stored = list(study.practice_items.order_by("pk"))
    modules = [
        (module, [_shown(module, item) for item in stored if item.module == module.name])
        for module in map(study.scheme.module, study.modules)
    ]
    context = {"study": study, "form": form, "modules": modules, "has_items": bool(stored)}
    return render(
        request, "onboarding/practice.html", {**context, "opened": request.GET.get("open")}
    )


@pi_only
@require_POST
def copy_from_scheme(request: HttpRequest, pk: int) -> HttpResponse:
    count = items.copy_scheme_practice(get_object_or_404(Study, pk=pk), account_of(request))
    messages.success(request, f"Copied {counted(count, 'model-labelled item')}.")
    return redirect("study_practice", pk)


@pi_only
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    form = TableForm(posted(request), request.FILES or None)
    if study.scheme.fields:
        columns = ", ".join(practice_header(study))
        form.fields["file"].help_text = f"CSV or Excel, with the columns {columns}."
    if form.is_valid():
        folder = keep_uploads([form.cleaned_data["file"]])
        try:
            with refusals_on(form), reading_as(form.cleaned_data["encoding"]) as notes:
                replacing = form.cleaned_data["replacing"]
                count = import_practice(study, files_in(folder)[0], replacing, account_of(request))
                messages.success(request, f"Added {counted(count, 'practice item')}.")
                for note in notes:
                    messages.warning(request, note)
                return redirect("study_practice", pk)
        finally:
            discard_uploads(folder)
    context = {"study": study, "form": form, "heading": "Add practice items from a table"}
    return render(request, "onboarding/practice_form.html", context)


@pi_only
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    study = get_object_or_404(Study, pk=pk)
    return csv_response("practice.csv", practice_header(study), practice_rows(study))


@pi_only
def add(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    return _item_page(request, study, module_of(study, name), None)


@pi_only
def edit(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    item = get_object_or_404(PracticeItem, study=pk, pk=item_pk)
    return _item_page(request, item.study, module_of(item.study, item.module), item)


@pi_only
@require_POST
def remove(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    item = get_object_or_404(PracticeItem, study=pk, pk=item_pk)
    items.remove_practice(item, account_of(request))
    return _back_to(item.study, item.module)


def _item_page(
    request: HttpRequest, study: Study, module: Module, item: PracticeItem | None
) -> HttpResponse:
    form = ItemForm(posted(request), module, item, study.scheme.fields_read(module))
    if form.is_valid():
        with refusals_on(form):
            if item:
                items.change_practice(item, form.draft(study), account_of(request))
            else:
                items.add_practice(study, [form.draft(study)], account_of(request))
            return _back_to(study, module.name)
    context = {"study": study, "form": form, "heading": f"Practice: {module.question}"}
    return render(request, "onboarding/practice_form.html", context)


def _shown(module: Module, item: PracticeItem) -> tuple[PracticeItem, list[Any], str]:
    return item, shown_inputs(module, item.inputs, item.study.scheme), briefly(item.answer, module)


def _back_to(study: Study, module: str) -> HttpResponse:
    return redirect(f"{reverse('study_practice', args=[study.pk])}?open={module}#{module}")
