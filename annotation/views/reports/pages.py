"""What the pages of figures share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from annotation.models import Study
from annotation.reports.cache import current_figures, version_of
from annotation.stats.study import StudyFigures
from nlpgen_site.access import View, pi_only

PAGE_SIZE = 50
Context = Callable[[Study, StudyFigures], dict[str, Any]]


def study_with(pk: int) -> Study:
    return get_object_or_404(Study.objects.select_related("run", "corpus"), pk=pk)


def with_figures(view: Callable[..., HttpResponseBase]) -> View:
    """For PIs only. The view is given the study and its figures in place of its id."""

    @wraps(view)
    def found(request: HttpRequest, pk: int, **parts: Any) -> HttpResponseBase:
        study = study_with(pk)
        return view(request, study, current_figures(study), **parts)

    return pi_only(found)


def live_page(template: str, context: Context) -> View:
    """A page that updates by itself, through a `live_update` of the same context."""

    def page(request: HttpRequest, pk: int) -> HttpResponse:
        study = study_with(pk)
        return render(request, template, _live(study, version_of(study), context))

    return pi_only(page)


def live_update(template: str, context: Context) -> View:
    """A page's figures, or nothing if the browser has this version of them."""

    def update(request: HttpRequest, pk: int) -> HttpResponse:
        study = study_with(pk)
        if request.GET.get("version") == (version := version_of(study)):
            return HttpResponse(status=204)
        return render(request, template, _live(study, version, context) | {"is_update": True})

    return pi_only(never_cache(update))


def _live(study: Study, version: str, context: Context) -> dict[str, Any]:
    figures = current_figures(study, version)
    filled, seats = figures.seats()
    shared = {"study": study, "version": version, "figures": figures}
    return shared | {"filled": filled, "seats": seats} | context(study, figures)
