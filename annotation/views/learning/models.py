"""The stored models."""

from io import BytesIO

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotation.learning.jobs import validation_job
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.jobs import jobs_of
from pipeline.engines.trained.catalogue import delete_model, runs_of
from pipeline.models import TrainedModel


@pi_only
def model_list(request: HttpRequest) -> HttpResponse:
    validations = jobs_of(validation_job)
    context = {
        "models": TrainedModel.objects.defer("arrays").order_by("-pk"),
        "validations": validations.order_by("-pk")[:20],
    }
    return render(request, "learning/list.html", context)


@pi_only
def model(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(TrainedModel.objects.defer("arrays"), pk=pk)
    examples = [
        (module, list(zip(module.options, found.examples[module.name], strict=True)))
        for module in found.scheme.modules
        if module.name in found.examples
    ]
    context = {"model": found, "examples": examples, "runs": runs_of(found)}
    return render(request, "learning/model.html", context)


@pi_only
def download(request: HttpRequest, pk: int) -> FileResponse:
    found = get_object_or_404(TrainedModel, pk=pk)
    name = f"{slugify(found.name) or 'model'}.json.gz"
    return FileResponse(BytesIO(found.arrays), as_attachment=True, filename=name)


@pi_only
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(TrainedModel, pk=pk)
    delete_model(found, account_of(request))
    messages.success(request, f"Deleted the model “{found}”.")
    return redirect("trained_models")
