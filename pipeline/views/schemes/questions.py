from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from nlpgen_site.access import pi_only
from nlpgen_site.errors import Refusal
from nlpgen_site.forms import refusals_on
from pipeline.models import SchemeVersion
from pipeline.scheme_store import current_version
from pipeline.schemes.editing import Edit, without_question
from pipeline.schemes.loading import builtin_names
from pipeline.views.schemes.editing import added
from pipeline.views.schemes.forms import refuse_if_outdated
from pipeline.views.schemes.question_forms import EditQuestionForm, NewQuestionForm


@pi_only
def add(request: HttpRequest, name: str) -> HttpResponse:
    version = _own_version(name)
    return _page(request, version, NewQuestionForm(version, request.POST or None))


@pi_only
def edit(request: HttpRequest, name: str, module: str) -> HttpResponse:
    version = _own_version(name)
    form = EditQuestionForm(version, version.scheme.module(module), request.POST or None)
    return _page(request, version, form)


@pi_only
@require_POST
def remove(request: HttpRequest, name: str, module: str) -> HttpResponse:
    version = _own_version(name)
    refuse_if_outdated(name, request.POST.get("based_on"))
    return _saved(request, without_question(version.editable, module))


def _own_version(name: str) -> SchemeVersion:
    if name in builtin_names():
        raise Refusal(f"{name} is built in. Make a copy on its page, and change that.")
    return current_version(name)


def _page(
    request: HttpRequest, version: SchemeVersion, form: NewQuestionForm | EditQuestionForm
) -> HttpResponse:
    if form.is_valid():
        with refusals_on(form):
            return _saved(request, form.edit())
    return render(request, "schemes/question.html", {"form": form, "version": version})


def _saved(request: HttpRequest, made: Edit) -> HttpResponse:
    response = added(request, made.scheme)
    for note in made.notes:
        messages.warning(request, note)
    return response
