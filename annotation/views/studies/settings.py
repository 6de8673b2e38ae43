from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Protocol, Study
from annotation.participants.pay import PAYMENT_HEADER, payment_rows, payments
from annotation.participants.repeating import repeatable, start_repeat
from annotation.studies import closing
from annotation.studies.settings import change_settings
from annotation.views.forms import cleaned, posted
from annotation.views.studies.annotators import PEOPLE_A_PAGE
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.audit import subject_of
from nlpgen_site.forms import refusals_on
from nlpgen_site.plurals import counted
from pipeline.tables import csv_response


class SettingsForm(forms.Form):
    reference = forms.ChoiceField(
        label="Reference protocol",
        choices=Protocol.choices,
        help_text="An item’s audited answer is your ruling, else this protocol’s majority, "
        "else the other’s.",
    )
    hourly_rate = forms.DecimalField(required=False, min_value=0, max_digits=8, decimal_places=2)
    currency = forms.CharField(required=False, max_length=10, help_text="Such as GBP or USD.")


class RepeatForm(forms.Form):
    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        batches = repeatable(study)
        people = study.participants.filter(pk__in=batches.values("participant")).order_by("number")
        people = people.select_related("account")
        self.modules = set(batches.values_list("module", flat=True))
        titles = [(m.name, m.title) for m in study.scheme.modules if m.name in self.modules]
        self.fields["person"] = forms.ModelChoiceField(people, label="Annotator", empty_label=None)
        self.fields["module"] = forms.ChoiceField(
            label="Question",
            choices=[("", "All that they have handed in"), *titles],
            required=False,
        )


@pi_only
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    study, by = get_object_or_404(Study, pk=pk), account_of(request)
    initial = {name: getattr(study, name) for name in SettingsForm.base_fields}
    form = SettingsForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            change_settings(study, by, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("study_settings", pk)
    owed = payments(study)
    page = Paginator(owed, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "study": study,
        "form": form,
        "payments": page.object_list,
        "total": sum(payment.amount or 0 for payment in owed),
        "repeat_form": RepeatForm(None, study),
        "has_judgements": closing.has_judgements(study),
        "log_subject": subject_of(study),
    }
    return render(request, "studies/settings.html", context)


@pi_only
def download_payments(request: HttpRequest, pk: int) -> HttpResponseBase:
    study = get_object_or_404(Study, pk=pk)
    return csv_response("payments.csv", PAYMENT_HEADER, payment_rows(study))


@pi_only
@require_POST
def repeat(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = cleaned(RepeatForm(request.POST, get_object_or_404(Study, pk=pk)))
    person, modules = chosen["person"], [chosen["module"]] if chosen["module"] else []
    count = start_repeat(person, modules, account_of(request))
    messages.success(request, f"{person} has a second round of {counted(count, 'item')}.")
    return redirect("participant", pk, person.pk)


@pi_only
@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    closing.close_study(get_object_or_404(Study, pk=pk), account_of(request))
    messages.success(request, "The study is closed. Its figures and exports are still here.")
    return redirect("study_settings", pk)


@pi_only
@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    closing.reopen_study(get_object_or_404(Study, pk=pk), account_of(request))
    messages.success(request, "The study is open again.")
    return redirect("study_settings", pk)


@pi_only
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    closing.delete_study(study, account_of(request))
    messages.success(request, f"Deleted “{study}”.")
    return redirect("studies")
