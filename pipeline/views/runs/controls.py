from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.jobs import start_job
from pipeline.models import Run
from pipeline.runs import controls
from pipeline.runs.claims import held_chunks
from pipeline.runs.deleting import check_unused
from pipeline.runs.jobs import delete_job, export_job
from pipeline.runs.spending import set_prices
from pipeline.views.runs.forms import PriceForm, ServerForm


@pi_only
@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    run, by = get_object_or_404(Run, pk=pk), account_of(request)
    match request.POST.get("action"):
        case "pause":
            controls.pause(run, by)
        case "cancel":
            controls.cancel(run, by)
        case "resume":
            controls.resume(run, by, queued=True)
        case "carry-on":
            controls.carry_on(run, by, queued=True)
        case "retry":
            # A command that is at work on the run keeps it.
            is_by_hand = run.state == Run.State.RUNNING and not run.is_queued
            has_command = is_by_hand and held_chunks().filter(run=run).exists()
            controls.retry_failed(run, by, queued=not has_command)
        case "archive" | "restore" as action:
            controls.set_archived(run, by, action == "archive")
        case "export":
            return redirect(start_job(f"Export the run “{run}”", export_job, by, run_id=pk))
        case "delete":
            check_unused(run)
            title = f"Delete the run “{run}”"
            return redirect(start_job(title, delete_job, by, run_id=pk, by_id=by.pk))
        case _:
            raise Http404
    return redirect(run)


@pi_only
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    form = prices = None
    if run.engine == Run.Engine.LLM:
        sent, is_pricing = request.POST or None, "prices" in request.POST
        prices = PriceForm(sent if is_pricing else None, initial=run.settings)
        form = ServerForm(None if is_pricing else sent, initial=run.settings)
        form.fields["key"].help_text = "Leave it empty to keep the key that this address has."
    if form and form.is_valid():
        with refusals_on(form):
            controls.reconnect(run, **form.cleaned_data, by=account_of(request))
            messages.success(request, "The server answers, and the run uses it from now on.")
            return redirect(run)
    if prices and prices.is_valid():
        with refusals_on(prices):
            set_prices(run, account_of(request), **prices.cleaned_data)
            messages.success(request, "The prices and the cost limit are saved.")
            return redirect(run)
    return render(request, "runs/settings.html", {"run": run, "form": form, "prices": prices})
