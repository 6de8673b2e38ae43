"""The PI's pages for a crowd: its link, and the table of everyone."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.models import Crowd, Participant, Study
from annotation.participants.crowd import links, paying
from annotation.participants.crowd.joining import begin_preview
from annotation.participants.crowd.progress import joined_by
from annotation.participants.crowd.table import Row, in_order, table_of, workers_of
from annotation.participants.excluding import exclude_all
from annotation.studies.worker_status import Status
from annotation.views.forms import cleaned, lines, posted
from annotation.views.participants.workers import sign_in_as
from annotation.views.studies.demo import keep_way_back
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.accounts.links import absolute_url
from nlpgen_site.forms import refusals_on
from nlpgen_site.plurals import counted

ROWS_A_PAGE = 200
COLUMNS = {
    "answered": "Answered",
    "pace": "Pace (s)",
    "agreement": "Agreement",
    "practice": "Practice",
    "caught": "Catch trials",
}


class CrowdForm(forms.Form):
    description = forms.CharField(
        label="What the task is",
        required=False,
        max_length=10_000,
        widget=lines(3),
        help_text="Shown before joining, above the questions. Markdown works.",
    )
    modules = forms.MultipleChoiceField(
        label="Questions",
        widget=forms.CheckboxSelectMultiple,
        help_text="Linked ones go to the same people.",
    )
    items = forms.IntegerField(label="Items a person", initial=20)
    minutes = forms.IntegerField(
        label="Minutes it takes", required=False, help_text="Shown before joining."
    )
    time_limit = forms.IntegerField(
        label="Time limit (min)", required=False, help_text="Then unfinished seats are freed."
    )
    most_people = forms.IntegerField(required=False, help_text="Counting those who stop early.")
    practice_tries = forms.IntegerField(label="Tries at practice", initial=2)
    reward = forms.DecimalField(
        required=False,
        min_value=0,
        max_digits=8,
        decimal_places=2,
        help_text="What Prolific pays for a share.",
    )
    completed_code = forms.CharField(label="Completed", required=False)
    declined_code = forms.CharField(label="Declined consent", required=False)
    failed_code = forms.CharField(label="Failed practice", required=False)
    full_code = forms.CharField(label="Study full", required=False)

    def __init__(self, data: Any, study: Study, crowd: Crowd | None) -> None:
        stored = {name: getattr(crowd, name) for name in self.base_fields} if crowd else {}
        super().__init__(data, initial={"modules": study.modules, **stored})
        titles = [(name, study.scheme.module(name).title) for name in study.modules]
        self.fields["modules"].choices = titles  # type: ignore[attr-defined]
        for name in () if crowd else ("minutes", "time_limit", "most_people", *links.CODES):
            self.fields[name].widget.attrs["placeholder"] = "Automatic"

    def chosen(self) -> dict[str, Any]:
        given = self.cleaned_data
        codes = {name: given[name] or None for name in links.CODES}
        untouched = dict.fromkeys({"minutes", "time_limit"}.difference(self.changed_data))
        return given | codes | untouched | {"reward": given["reward"] or 0}


class ExcludeForm(forms.Form):
    people = forms.ModelMultipleChoiceField(
        Participant.objects.none(), error_messages={"required": "Tick the people to exclude."}
    )
    reason = forms.CharField(max_length=2000, required=False)

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        people = study.participants.real().select_related("study", "account").order_by("pk")
        self.fields["people"].queryset = people  # type: ignore[attr-defined]


@pi_only
def everyone(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    rows, order = table_of(study), request.GET.get("order", "joined")
    wanted = request.GET.get("id", "").strip().lower()
    shown = in_order([row for row in rows if row.answers_to(wanted)], order)
    statuses = Counter(row.status for row in rows)
    context = {
        **_tabs(study),
        "crowds": [_to_pay(crowd, rows) for crowd in study.crowds.order_by("-protocol")],
        "statuses": [(status, statuses[status]) for status in Status if statuses[status]],
        "page": Paginator(shown, ROWS_A_PAGE).get_page(request.GET.get("page")),
        "order": order,
        "wanted": wanted,
        "columns": COLUMNS,
    }
    return render(request, "participants/crowd/everyone.html", context)


@pi_only
@require_POST
def exclude_several(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = cleaned(ExcludeForm(request.POST, get_object_or_404(Study, pk=pk)))
    count = exclude_all(chosen["people"], chosen["reason"], account_of(request))
    messages.success(request, f"Excluded {counted(count, 'worker')}. Their seats are free again.")
    return redirect(reverse("crowd", args=[pk], query=request.GET))


@pi_only
def setup(request: HttpRequest, pk: int, protocol: str) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    if protocol not in links.protocols_of(study):
        raise Http404
    crowd = study.crowds.filter(protocol=protocol).first()
    form = CrowdForm(posted(request), study, crowd)
    if form.is_valid():
        with refusals_on(form):
            saved = links.set_up(study, protocol, account_of(request), **form.chosen())
            later = " Those who have joined keep their shares and time limits."
            messages.success(request, f"Saved.{later * joined_by(saved).exists()}")
            return redirect(saved)
    context = {**_tabs(study), "protocol": protocol, "crowd": crowd, "form": form}
    if crowd:
        places, url = links.places_to_buy(crowd), absolute_url(crowd.path, request)
        context |= {
            "places": places,
            "cautions": links.cautions_about(crowd, places, url),
            "url": url,
            "prolific_url": url + links.PROLIFIC_QUERY,
        }
    return render(request, "participants/crowd/setup.html", context)


@pi_only
@require_POST
def switch(request: HttpRequest, pk: int, protocol: str) -> HttpResponse:
    crowd, by = _crowd(pk, protocol), account_of(request)
    if "replace" in request.POST:
        links.replace_link(crowd, by)
        messages.success(request, "The old link no longer works. Those who have joined can go on.")
    elif "pause" in request.POST:
        links.pause_link(crowd, by)
    elif "open" in request.POST:
        links.open_link(crowd, by)
    return redirect(crowd)


@pi_only
@require_POST
def try_as_worker(request: HttpRequest, pk: int, protocol: str) -> HttpResponse:
    crowd, pi = _crowd(pk, protocol), account_of(request)
    worker = begin_preview(crowd)
    sign_in_as(request, worker)
    keep_way_back(request, pi)
    return redirect("crowd_preview", worker.pk)


@pi_only
def download_approvals(request: HttpRequest, pk: int, protocol: str) -> HttpResponse:
    crowd = _crowd(pk, protocol)
    return _download("approve.txt", paying.to_approve(crowd, workers_of(crowd.study)))


@pi_only
@require_POST
def bonuses(request: HttpRequest, pk: int, protocol: str) -> HttpResponse:
    crowd = _crowd(pk, protocol)
    if "paid" not in request.POST:
        return _download("bonuses.txt", paying.list_bonuses(crowd))
    count = paying.record_bonuses_paid(crowd, account_of(request))
    messages.success(request, f"Recorded the bonuses of {counted(count, 'worker')} as paid.")
    return redirect("crowd", pk)


def _crowd(pk: int, protocol: str) -> Crowd:
    return get_object_or_404(Crowd.objects.select_related("study"), study=pk, protocol=protocol)


def _tabs(study: Study) -> dict[str, Any]:
    return {"study": study, "protocols": links.protocols_of(study)}


def _to_pay(crowd: Crowd, rows: list[Row]) -> dict[str, Any]:
    amounts = [amount for _, amount in paying.bonuses_due(crowd, rows)]
    own = [row.worker for row in rows if row.worker.crowd_id == crowd.pk]
    return {
        "crowd": crowd,
        "joined": len(own),
        "approved": len(paying.to_approve(crowd, rows)),
        "owed": len(amounts),
        "total": sum(amounts),
        "listed": sum(worker.bonus_listed for worker in own),
        "paid": sum(worker.bonus_paid for worker in own),
    }


def _download(name: str, rows: Iterable[str]) -> HttpResponse:
    """With no header and no byte order mark, since it is pasted whole."""
    text = "".join(f"{row}\n" for row in rows)
    disposition = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, "text/plain; charset=utf-8", headers=disposition)
