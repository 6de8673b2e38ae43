"""Starting long work from a page, and doing it in a worker."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.module_loading import import_string

from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account, Job
from nlpgen_site.progress import silent


@dataclass(frozen=True)
class Task:
    """Unfinished work for the sweep to dispatch: `function(id)`, which is safe to repeat."""

    queue: str
    function: str
    id: int


@dataclass
class Outcome:
    """What a job's page shows once it is done."""

    summary: str
    url: str = ""
    """Where to go next, with `url_label` on the button."""
    url_label: str = ""
    file: str = ""
    """The path of a file to download, under the installation's home."""
    template: str = ""
    """Rendered below the summary, with `details` as its context."""
    details: dict[str, Any] = field(default_factory=dict)


def start_job(
    title: str, work: Callable[..., Outcome], by: Account | None, **arguments: Any
) -> Job:
    """Has a worker call `work(progress, **arguments)`. It may be called again after a crash."""
    path = f"{work.__module__}.{work.__name__}"
    return Job.objects.create(title=title, work=path, arguments=arguments, started_by=by)


def run_job(job_id: int) -> None:
    jobs = Job.objects.filter(pk=job_id)
    if not jobs.filter(state=Job.State.WAITING).update(state=Job.State.RUNNING):
        return
    job = jobs.get()
    try:
        outcome = import_string(job.work)(silent, **job.arguments)
    except Refusal as refusal:
        jobs.update(state=Job.State.FAILED, note=str(refusal))
    else:
        jobs.update(state=Job.State.DONE, outcome=asdict(outcome))


def waiting_jobs() -> list[Task]:
    waiting = Job.objects.filter(state=Job.State.WAITING).values_list("pk", flat=True)
    return [Task("jobs", "nlpgen_site.jobs.run_job", job_id) for job_id in waiting]
