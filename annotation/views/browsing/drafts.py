from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.views.browsing.draft_form import DraftForm
from annotation.views.browsing.papers import reading
from nlpgen_site.access import account_of, pi_only
from nlpgen_site.forms import refusals_on
from nlpgen_site.models import Job
from nlpgen_site.service.doctor import has_worker
from nlpgen_site.uploads import keep_uploads
from pipeline.browsing.drafts import delete_draft, start_draft
from pipeline.models import Draft, Run
from pipeline.runs.controls import failed
from pipeline.runs.results import completed
from pipeline.runs.waiting import NO_WORKER, wait_of

DRAFTS_A_PAGE = 20


@pi_only
def drafts(request: HttpRequest) -> HttpResponse:
    form = DraftForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            given, options = form.cleaned_data, form.options()
            made = start_draft(
                form.chosen_title(),
                keep_uploads([form.upload()]),
                given["scheme"],
                given["engine"],
                options=options,
                key=given["key"],
                every_sentence=given["every_sentence"] or not given["file"],
                by=account_of(request),
                is_pasted=not given["file"],
                encoding=given["encoding"] if given["file"] else "utf-8",
            )
            return redirect(made)
    earlier = Draft.objects.select_related("run").order_by("-pk")
    page = Paginator(earlier, DRAFTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "browsing/drafts.html", {"form": form, "page": page})


@pi_only
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Draft.objects.select_related("run", "reading"), pk=pk)
    run, job = draft.run, draft.reading
    is_working = run.state == Run.State.RUNNING or bool(job and not job.is_finished)
    context: dict[str, object] = {"draft": draft, "run": run, "wait": wait_of(run)}
    if job and job.state == Job.State.WAITING and not has_worker("jobs"):
        context["wait"] = NO_WORKER
    if "HX-Request" in request.headers:
        if not is_working:
            return HttpResponseClientRefresh()
        return render(request, "browsing/draft_progress.html", context)
    if not is_working and (paper := draft.corpus.papers.first()):
        context |= reading(request, run, paper)
        context |= {"failed": failed(run).count(), "checked": completed(run).count()}
        # A missing section matters only to a check that goes by sections.
        is_by_section = run.settings.get("sections")
        context["warnings"] = paper.warnings if is_by_section else paper.reading_warnings or []
    context |= {
        "is_working": is_working,
        "refusal": job.note if job and job.state == Job.State.FAILED else "",
    }
    return render(request, "browsing/draft.html", context)


@pi_only
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=pk)
    delete_draft(draft, account_of(request))
    messages.success(request, f"Deleted the draft “{draft}”.")
    return redirect("drafts")
