"""What the pages of figures share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from annotation.models import Study
from annotation.reports.cache import current_figures
from nlpgen_site.access import View, pi_only

PAGE_SIZE = 50


def study_with(pk: int) -> Study:
    return get_object_or_404(Study.objects.select_related("run", "corpus"), pk=pk)


def with_figures(view: Callable[..., HttpResponseBase]) -> View:
    """For PIs only. The view is given the study and its figures in place of its id."""

    @wraps(view)
    def found(request: HttpRequest, pk: int, **parts: Any) -> HttpResponseBase:
        study = study_with(pk)
        return view(request, study, current_figures(study), **parts)

    return pi_only(found)
