from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Study
from annotation.onboarding.consent import latest_consent, publish_consent, starting_text
from annotation.views.forms import lines, posted
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on


class ConsentForm(forms.Form):
    text = forms.CharField(
        label="Consent text",
        widget=lines(20),
        max_length=50_000,
        help_text="Markdown. Fill in any [[blanks]], and check it against your ethics approval.",
    )


@pi_only
def consent(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    latest = latest_consent(study)
    initial = {"text": latest.text if latest else starting_text(study)}
    form = ConsentForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            text = publish_consent(study, form.cleaned_data["text"], account_of(request))
            messages.success(request, f"Published {text}. Everyone must accept it to go on.")
            return redirect("study_training", pk)
    accepted = Count(
        "acceptances", filter=Q(acceptances__participant__in=study.participants.real())
    )
    versions = study.consent_texts.annotate(accepted=accepted).order_by("-version")
    context = {"study": study, "form": form, "versions": versions}
    return render(request, "onboarding/consent.html", context)
