from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Protocol, Study
from annotation.studies.lapsing import lapse_overdue
from annotation.studies.progress import people_with_progress, seats_by_protocol
from annotation.studies.seats import excluded
from annotation.studies.workload import SECONDS_AN_ITEM, assign_and_invite, preview_workload
from annotation.views.forms import posted
from annotation.views.studies.forms import AssignForm
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.accounts.links import LIFETIME, absolute_url
from nlpgen_site.forms import refusals_on
from nlpgen_site.models import Account
from nlpgen_site.plurals import counted

PEOPLE_A_PAGE = 100


@pi_only
def annotators(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    lapse_overdue(study)
    form = AssignForm(study, posted(request))
    workload = None
    links: list[tuple[Account, str]] = []
    if form.is_valid():
        wanted = (study, form.cleaned_data["protocol"], form.roster(), form.cleaned_data["seats"])
        with refusals_on(form):
            if "assign" not in request.POST:
                workload = preview_workload(*wanted)
            elif form.changed_since_preview():
                workload = preview_workload(*wanted)
                form.add_error(
                    None, "The choices changed after the preview. Check this one, then assign."
                )
            else:
                filled, links = assign_and_invite(*wanted, by=account_of(request))
                messages.success(request, _done(filled, form.cleaned_data["seats"]))
                if not links:
                    return redirect("study_annotators", pk)
                form = AssignForm(study)
    seats = seats_by_protocol(study)
    if request.GET.get("protocol") == Protocol.INDEPENDENT:
        form.initial["protocol"] = Protocol.INDEPENDENT.value
    elif unfilled := [under.protocol for under in seats if under.empty]:
        form.initial["protocol"] = unfilled[0]
    people = people_with_progress(study).filter(account__is_crowd=False)
    page = Paginator(people, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "study": study,
        "form": form,
        "people": page.object_list,
        "workers": people_with_progress(study).filter(account__is_crowd=True).count(),
        "seats": seats,
        "has_excluded": excluded(study).exists(),
        "modules": [study.scheme.module(name) for name in study.modules],
        "workload": workload,
        "is_refresh": "HX-Request" in request.headers,
        "digest": form.digest() if workload else "",
        "seconds_an_item": SECONDS_AN_ITEM,
        "links": [(account, absolute_url(path, request)) for account, path in links],
        "days": LIFETIME.days,
    }
    return render(request, "studies/annotators.html", context)


def _done(filled: int, seats: int | None) -> str:
    if seats and not filled:
        return f"The items have {counted(seats, 'seat')} each. Nobody was given new work."
    return f"Assigned {counted(filled, 'seat')}."
