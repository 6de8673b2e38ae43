"""Reproducibility and stability, by answer and by area of the paper."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.reports.kappa_text import agreement_rows
from annotation.reports.positions import places_of
from annotation.stats.areas import AREAS, by_area
from annotation.stats.kappas import codings_of
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from annotation.views.reports.pages import with_figures


@with_figures
def kappas(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    codings = sorted(codings_of(figures), key=lambda coding: coding.protocol != INDEPENDENT)
    places = places_of(study) if codings else {}
    blocks = [
        {
            "coding": coding,
            "rows": agreement_rows(coding, figures.tables.has_model),
            "areas": [(AREAS[area], part) for area, part in by_area(coding, places).items()],
        }
        for coding in codings
    ]
    context = {"study": study, "figures": figures, "blocks": blocks}
    return render(request, "reports/kappas.html", context)
