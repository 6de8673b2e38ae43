"""The forms that train, cross-validate and upload a model."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.learning.jobs import train_job, validation_job
from annotation.views.learning.forms import TrainForm, UploadForm, ValidationForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from pipeline.engines.trained.catalogue import free_name, import_model


@pi_only
def train(request: HttpRequest) -> HttpResponse:
    form = TrainForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            given, by = form.cleaned_data, account_of(request)
            title = f"Train the model “{free_name(given['name'])}”"
            return redirect(start_job(title, train_job, by, by_id=by.pk, **given))
    return render(request, "learning/train.html", {"form": form})


@pi_only
def cross_validate(request: HttpRequest) -> HttpResponse:
    form = ValidationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "learning/cross_validate.html", {"form": form})
    kind, _, name = form.cleaned_data["origin"].partition(":")
    title = f"Cross-validate on the {kind} “{name}”"
    return redirect(start_job(title, validation_job, account_of(request), **form.cleaned_data))


@pi_only
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            return redirect(import_model(given["name"], given["file"], account_of(request)))
    return render(request, "learning/upload.html", {"form": form})
