from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.conclusions.growing import Grower, grow_sample
from annotation.conclusions.seating import seat_as_before
from annotation.conclusions.wording import growth_sentence
from annotation.studies.workload import effort_for
from annotation.views.conclusions.forms import GrowthForm
from annotation.views.reports.pages import study_with
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.plurals import counted


@pi_only
def grow(request: HttpRequest, pk: int) -> HttpResponse:
    study, is_post = study_with(pk), request.method == "POST"
    form: Any = GrowthForm(study, request.POST if is_post else request.GET)
    context: dict[str, Any] = {"study": study, "form": form}
    if form.is_valid():
        with refusals_on(form):
            study.refuse_if_closed()
            grower = Grower(study, form.cleaned_data["module"])
            points = form.cleaned_data["margin"] or grower.outlook.suggested_points
            form.data.update({"module": grower.question, "margin": f"{points:g}"})
            growth = grower.plan(margin=points / 100)
            if is_post and growth.items:
                items = grow_sample(study, [growth], account_of(request))
                seated = seat_as_before(study, account_of(request))
                messages.success(request, f"Added {counted(len(items), 'item')}. {seated}")
                return redirect("study_sample", pk)
            context |= {"growth": growth, "sentence": growth_sentence(growth)}
            added = {module: len(ids) for module, ids in growth.chosen.items()}
            context["effort"] = effort_for(study, added)
    is_part = "HX-Request" in request.headers
    return render(request, f"conclusions/{'growth' if is_part else 'grow'}.html", context)
