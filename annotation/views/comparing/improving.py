from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from annotation.comparing.comparison import compare_runs
from annotation.comparing.errors import cases_of, confusions
from annotation.comparing.tables import score_rows
from annotation.comparing.trying import confirm_afresh, prompt_diff, try_prompt
from annotation.comparing.verdicts import has_failed, verdict
from annotation.judging.next_items import shown_inputs
from annotation.models import Study
from annotation.stats.study import StudyFigures
from annotation.views.comparing.forms import TryForm
from annotation.views.forms import module_of
from annotation.views.reports.pages import with_figures
from nlpgen_site.access import account_of
from nlpgen_site.forms import refusals_on
from pipeline.models import Run
from pipeline.runs.planning import is_mid_trial
from pipeline.views.runs.progress import status_context

CASES_A_PAGE = 15
OUTCOMES = ("broken", "fixed", "still_wrong", "still_right")


@with_figures
def errors(request: HttpRequest, study: Study, figures: StudyFigures, name: str) -> HttpResponse:
    module = module_of(study, name)
    tries = study.scored_runs.filter(tried_module=name, run__isnull=False).select_related("run")
    like = next((t.run for t in tries if str(t.run_id) == request.GET.get("like")), study.run)
    base = like.scheme_version if like else study.scheme_version
    form = TryForm(request.POST or None, base.scheme.module(name), like)
    if form.is_valid():
        with refusals_on(form):
            asked = (base, name, form.wording(), *form.options_and_key(name), account_of(request))
            return redirect("module_try", study.pk, name, try_prompt(study, figures, *asked).pk)
    kinds = confusions(study, figures, module)
    kind = next(
        (k for k in kinds if k.title == request.GET.get("kind")), kinds[0] if kinds else None
    )
    context = {
        "form": form,
        "like": like,
        "tries": tries.order_by("-pk"),
        "kinds": kinds,
        "kind": kind,
    }
    context |= _page(
        request, study, name, kind.items if kind else [], [study.run] if study.run else []
    )
    return render(request, "comparing/errors.html", context | {"figures": figures})


@with_figures
def tried(
    request: HttpRequest, study: Study, figures: StudyFigures, name: str, run_pk: int
) -> HttpResponse:
    get_object_or_404(study.scored_runs, run=run_pk, tried_module=name)
    run, module = Run.objects.get(pk=run_pk), study.scheme.module(name)
    if request.method == "POST":
        fresh = confirm_afresh(study, run, name, account_of(request))
        messages.success(request, "This sample leaves out every text that an earlier study holds.")
        return redirect("study_sample", fresh.pk)
    if "HX-Request" in request.headers and run.state != Run.State.RUNNING:
        return HttpResponseClientRefresh()
    context = status_context(run) | {"figures": figures, "study": study, "module": module}
    context["diff"] = list(prompt_diff(module, run.scheme.module(name)))
    is_under_way = is_mid_trial(run) or (run.is_trial and run.state == Run.State.RUNNING)
    if not is_under_way and run.results.filter(sentence__items__study=study).exists():
        runs = [*filter(None, [study.run]), run]
        comparison = compare_runs(study, figures, runs, only=name)
        entry = comparison.entries[-1]
        found = context["found"] = entry.modules[name]
        outcomes = {outcome: getattr(found, outcome) for outcome in OUTCOMES}
        shown = request.GET.get("show", "")
        shown = shown if shown in outcomes else next((o for o in OUTCOMES if outcomes[o]), "fixed")
        context |= {"verdict": verdict(found), "tuning": entry.tuning[name], "shown": shown}
        context["has_failed"] = has_failed(found)
        context["outcomes"] = [(o, o.replace("_", " "), len(outcomes[o])) for o in OUTCOMES]
        context["scores"] = score_rows(found, comparison.entries[0].modules[name])
        marked = f"“{run}” on {name}. "  # The page gives those above.
        context["notes"] = [note for note in comparison.notes if not note.startswith(marked)]
        context |= _page(
            request, study, name, [(s.item, s.audited) for s, _ in outcomes[shown]], runs
        )
    return render(request, "comparing/tried.html", context)


def _page(
    request: HttpRequest, study: Study, name: str, listed: Sequence[Any], runs: Sequence[Run]
) -> dict[str, Any]:
    page = Paginator(listed, CASES_A_PAGE).get_page(request.GET.get("page"))
    module = study.scheme.module(name)
    cases = [
        (case, shown_inputs(module, case.item.inputs, study.scheme))
        for case in cases_of(list(page), runs)
    ]
    return {"study": study, "module": module, "page": page, "cases": cases}
