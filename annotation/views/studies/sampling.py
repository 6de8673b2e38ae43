from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Stratum, Study
from annotation.stats.estimates.planning import ASSUMED_ACCURACY, band_in_words
from annotation.studies.sampling import Unlabelled, draw_sample, expected_margins, preview_sample
from annotation.studies.strata import DrawnStratum
from annotation.studies.workload import SECONDS_AN_ITEM, Effort
from annotation.views.forms import posted
from annotation.views.studies.forms import SampleForm, UnlabelledForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from pipeline.imports.tables.question import unused
from pipeline.models import Corpus, Run
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme


@pi_only
def new_study(request: HttpRequest) -> HttpResponse:
    source = _source(request)
    if source is None:
        runs = Run.objects.filter(is_archived=False, is_trial=False).select_related("corpus")
        choices = {
            "runs": runs.order_by("-pk"),
            "form": UnlabelledForm() if Corpus.objects.filter(is_archived=False).exists() else None,
        }
        return render(request, "studies/choose.html", choices)
    form = SampleForm(source, posted(request))
    taken = set(Study.objects.values_list("name", flat=True))
    form.initial["name"] = request.GET.get("name") or unused(source.corpus.name, taken)
    context: dict[str, Any] = {
        "source": source,
        "run": source if isinstance(source, Run) else None,
        "form": form,
    }
    if form.is_valid():
        with refusals_on(form):
            plan = form.plan()
            if "create" in request.POST:
                study = draw_sample(form.cleaned_data["name"], source, plan, account_of(request))
                messages.success(request, "The sample is drawn, and its items are frozen.")
                return redirect("study_sample", study.pk)
            draw = preview_sample(source, plan)
            context |= _strata(source.scheme, draw.strata, plan.seats, plan.hourly_rate)
            context["margins"] = [100 * margin for margin in expected_margins(source, plan, draw)]
            context["assumed_accuracy"] = ASSUMED_ACCURACY
    is_preview = "HX-Request" in request.headers
    return render(request, "studies/preview.html" if is_preview else "studies/new.html", context)


@pi_only
def sample(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    context = {
        "study": study,
        **_strata(study.scheme, study.strata.order_by("pk"), study.seats, study.hourly_rate),
        "waves": study.waves.order_by("number"),
    }
    return render(request, "studies/sample.html", context)


def _source(request: HttpRequest) -> Run | Unlabelled | None:
    if (run_id := request.GET.get("run", "")).isdecimal():
        return get_object_or_404(Run, pk=run_id)
    form = UnlabelledForm(request.GET)
    return form.source() if form.is_valid() else None


def _strata(
    scheme: Scheme, strata: Iterable[Stratum | DrawnStratum], seats: int, rate: Decimal | None
) -> dict[str, Any]:
    strata = list(strata)
    rows = []
    for name, own in groupby(strata, lambda stratum: stratum.module):
        module = scheme.module(name)
        named = [(_described(module, stratum), stratum) for stratum in own]
        rows.append((module, named))
    items = sum(stratum.drawn for stratum in strata)
    return {
        "strata": rows,
        "short": sum(stratum.shortfall > 0 for stratum in strata),
        "item_count": items,
        "judgement_count": items * seats,
        "seats": seats,
        "cost": Effort(items * seats, rate).cost,
        "seconds": items * SECONDS_AN_ITEM,
        "seconds_an_item": SECONDS_AN_ITEM,
    }


def _described(module: Module, stratum: Stratum | DrawnStratum) -> str:
    answer = "All" if stratum.answer is None else module.option(stratum.answer).name
    return f"{answer}, {band_in_words(stratum.cuts, stratum.band)}" if stratum.cuts else answer
