from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from nlpgen_site.access import pi_only
from nlpgen_site.errors import Refusal
from nlpgen_site.heartbeat import last_beat
from nlpgen_site.jobs import retry_job
from nlpgen_site.models import Job
from nlpgen_site.moved import TEMPLATES

LONG_WAIT = timedelta(seconds=10)


@pi_only
def jobs(request: HttpRequest) -> HttpResponse:
    recent = Job.objects.select_related("started_by").defer("arguments", "outcome").order_by("-pk")
    page = Paginator(recent, 50).get_page(request.GET.get("page"))
    return render(request, "site/jobs.html", {"page": page})


@pi_only
def job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    context: dict[str, object] = {
        "job": job,
        "beat": last_beat(pk),
        "has_waited_long": timezone.now() - job.created_at > LONG_WAIT,
    }
    if "HX-Request" in request.headers:
        if job.is_finished:
            return HttpResponseClientRefresh()
        return render(request, "site/job_progress.html", context)
    if job.outcome.get("leads_on"):
        messages.success(request, job.outcome["summary"])
        for warning in job.outcome.get("warnings", ()):
            messages.warning(request, warning)
        return redirect(job.outcome["url"])
    if template := job.outcome.get("template"):
        context["details"] = render_to_string(
            TEMPLATES.get(template, template), job.outcome["details"], request
        )
    if file := job.file:
        context |= {"file_name": file.name, "file_size": file.stat().st_size}
    return render(request, "site/job.html", context)


@pi_only
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    retry_job(job)
    return redirect(job)


@pi_only
def download(request: HttpRequest, pk: int) -> FileResponse:
    file = get_object_or_404(Job, pk=pk).file
    if file is None:
        raise Refusal("This file is no longer kept. Ask for it again.")
    return FileResponse(file.open("rb"), as_attachment=True)
