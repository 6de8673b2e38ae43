"""Starting long work from a page, and doing it in a worker."""

import json
import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from nlpgen_site.encodings import in_brief, reading_as
from nlpgen_site.errors import Refusal
from nlpgen_site.heartbeat import SECONDS_TO_EXPIRY, beating, last_beat
from nlpgen_site.models import Account, Job
from nlpgen_site.moved import present_path
from nlpgen_site.progress import Progress
from nlpgen_site.service.outages import outage_of, outlast, raise_if_interrupted

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 3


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
    leads_on: bool = False
    """The job's page goes straight to `url`, which shows the summary."""
    warnings: list[str] = field(default_factory=list)


def start_job(
    title: str, work: Callable[..., Outcome], by: Account | None, **arguments: Any
) -> Job:
    """Has a worker call `work(progress, **arguments)`. It may be called again after a crash.

    An `encoding` among the arguments is not passed on, but applies to the files that it reads.
    """
    return Job.objects.create(title=title, work=_path(work), arguments=arguments, started_by=by)


def jobs_of(*works: Callable[..., Outcome]) -> QuerySet[Job]:
    """Those that an earlier release started under another name too."""
    stored = Job.objects.order_by().values_list("work", flat=True).distinct()
    wanted = set(map(_path, works))
    return Job.objects.filter(work__in=[path for path in stored if present_path(path) in wanted])


def starter(by_id: int) -> Account | None:
    """Who asked for a job, unless they have been erased since."""
    return Account.objects.filter(pk=by_id).first()


def retry_job(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    failed.update(state=Job.State.WAITING, attempts=0, note="", claimed_until=None)


def waiting_jobs() -> list[Task]:
    unclaimed = _unclaimed().order_by("pk").values_list("pk", flat=True)
    return [Task("jobs", "nlpgen_site.jobs.run_job", pk) for pk in unclaimed if not last_beat(pk)]


def run_job(job_id: int) -> None:
    job = _claim(job_id)
    if job is None:
        return
    while_mine = Job.objects.filter(pk=job_id, attempts=job.attempts)
    with beating(job_id) as progress:
        try:
            ending = _attempt(job, progress)
        except KeyboardInterrupt:  # The worker was asked to stop, which is no fault of the job's.
            while_mine.update(state=Job.State.WAITING, attempts=job.attempts - 1)
            raise
        outlast(lambda: while_mine.update(**ending))


def _path(work: Callable[..., Outcome]) -> str:
    return f"{work.__module__}.{work.__name__}"


def _unclaimed() -> QuerySet[Job]:
    """A claim covers a job's first seconds. After those, its heartbeat holds it."""
    expired = Q(state=Job.State.RUNNING, claimed_until__lt=timezone.now())
    return Job.objects.filter(Q(state=Job.State.WAITING) | expired)


def _claim(job_id: int) -> Job | None:
    if last_beat(job_id):
        return None
    claimed = (
        _unclaimed()
        .filter(pk=job_id)
        .update(
            state=Job.State.RUNNING,
            claimed_until=timezone.now() + timedelta(seconds=SECONDS_TO_EXPIRY),
            attempts=F("attempts") + 1,
        )
    )
    return Job.objects.get(pk=job_id) if claimed else None


def _attempt(job: Job, progress: Progress) -> dict[str, Any]:
    """Does the work, and gives the fields that record how it ended."""
    if job.attempts > MOST_ATTEMPTS:
        return _failure(
            f"This was interrupted {MOST_ATTEMPTS} times. The worker may be running out of memory."
        )
    try:
        arguments = dict(job.arguments)
        with reading_as(arguments.pop("encoding", None)) as notes:
            outcome = outlast(lambda: import_string(job.work)(progress, **arguments))
        outcome.warnings += in_brief(notes)
        # An outcome that cannot be stored fails here, where the failure is recorded.
        return {"state": Job.State.DONE, "outcome": json.loads(json.dumps(asdict(outcome)))}
    except Refusal as refusal:
        return _failure(str(refusal))
    except Exception as error:
        raise_if_interrupted(error)
        logger.exception("Job %s failed: %s", job.pk, job.title)
        fault = f"NLPGen hit a fault ({type(error).__name__}). The server’s log has the details."
        return _failure(outage_of(error) or fault)


def _failure(note: str) -> dict[str, Any]:
    return {"state": Job.State.FAILED, "note": note.replace("\0", "")}
