"""Figures by module: all of them side by side, one in full, and the two tests across them."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.reports.paper_tables import headline
from annotation.stats.alt_test import EPSILON
from annotation.stats.cautions import cautions, corpus_cautions
from annotation.stats.study import StudyFigures
from annotation.stats.tables import INDEPENDENT
from annotation.views.reports.pages import with_figures
from pipeline.schemes.module import Kind


class AllowanceForm(forms.Form):
    epsilon = forms.FloatField(
        label="Allowance ε",
        min_value=0,
        max_value=1,
        widget=forms.NumberInput(attrs={"step": "any"}),
        help_text="The head start that the model gets for being cheaper. The test’s authors "
        "suggest 0.1 against crowd workers, 0.15 against skilled annotators, 0.2 against experts.",
    )


def module_tables(figures: StudyFigures) -> dict[str, Any]:
    """What reports/table4.html and reports/table7.html need."""
    rows = headline(figures)
    plotted = [found.accuracy.value for row in rows.values() for found in row.values()]
    is_high = figures.tables.has_model and all(x is None or x >= 0.5 for x in plotted)
    kinds = {figures.tables.scheme.module(name).kind for name in figures.modules}
    return {
        "headline": rows,
        "scale_start": 0.5 if is_high else 0,
        "has_yes_no": Kind.YES_NO in kinds,
        "paired": figures.paired_protocols,
    }


@with_figures
def modules(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    context = {"study": study, "figures": figures, "cautions": corpus_cautions(figures)}
    return render(request, "reports/modules.html", context | module_tables(figures))


@with_figures
def module(request: HttpRequest, study: Study, figures: StudyFigures, name: str) -> HttpResponse:
    if not (by_protocol := figures.modules_and_composites.get(name)):
        raise Http404
    context = {
        "study": study,
        "figures": figures,
        "module": by_protocol[INDEPENDENT].module,
        "composite": next((c for c in study.scheme.composites if c.name == name), None),
        "measured": [by_protocol[protocol] for protocol in figures.protocols],
        "anchoring": figures.anchoring[name],
        "cautions": [caution for caution in cautions(figures) if caution.module == name],
    }
    if (order := figures.order.get(name)) and (compared := order.module.compares):
        context |= {"order": order, "first_field": study.scheme.fields_by_name[compared.fields[0]]}
    return render(request, "reports/module.html", context)


@with_figures
def anchoring(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    context = {"study": study, "figures": figures, "rows": figures.widest_gaps}
    return render(request, "reports/anchoring.html", context)


@with_figures
def stand_in(request: HttpRequest, study: Study, figures: StudyFigures) -> HttpResponse:
    form = AllowanceForm({"epsilon": request.GET.get("epsilon", EPSILON)})
    rows = []
    if form.is_valid() and figures.tables.has_model and INDEPENDENT in figures.protocols:
        blind = [by_protocol[INDEPENDENT] for by_protocol in figures.modules.values()]
        rows = [(found, found.alt_test(form.cleaned_data["epsilon"])) for found in blind]
    context = {"study": study, "figures": figures, "form": form, "rows": rows}
    return render(request, "reports/stand_in.html", context)
