from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from annotation.demo.contents import demo_conclusion, demo_corpus, has_additions, simulated_study
from annotation.models import SavedConclusion
from annotation.stats.conclusions.query import Query
from annotation.studies.next_steps import latest_work, next_step, steps_for_the_lab
from annotation.studies.progress import studies_with_progress
from annotation.views.conclusions.forms import as_parameters
from nlpgen_site.access import account_of, crowd_too, pi_only
from pipeline.schemes.loading import DEFAULT_SCHEME


@crowd_too
def home(request: HttpRequest) -> HttpResponse:
    if not account_of(request).is_pi:
        return redirect("batches")
    corpus, _, study = latest_work()
    context = {
        "unfinished": None if study else corpus,
        # Shown only for a corpus with no study.
        "next": SimpleLazyObject(lambda: next_step(steps_for_the_lab())),
        "main_scheme": DEFAULT_SCHEME,
        "has_demo": demo_corpus() is not None,
        "simulated": simulated_study(),
        "demo_conclusion": _address_of(saved) if (saved := demo_conclusion()) else "",
        "demo_has_additions": has_additions(),
        "studies": studies_with_progress().filter(closed_at=None, corpus__is_demo=False)[:5],
    }
    return render(request, "studies/home.html", context)


def _address_of(saved: SavedConclusion) -> str:
    page = reverse("study_conclusions", args=[saved.study_id])
    return f"{page}?{as_parameters(Query(**saved.query))}"


@pi_only
def studies(request: HttpRequest) -> HttpResponse:
    return render(request, "studies/list.html", {"studies": studies_with_progress()})
