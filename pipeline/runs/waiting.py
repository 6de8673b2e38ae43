"""What a queued run waits for while no worker holds it."""

from dataclasses import dataclass

from django.conf import settings

from nlpgen_site.models import Job
from nlpgen_site.service.doctor import has_worker
from nlpgen_site.service.presence import is_present
from nlpgen_site.service.queues import REDIS_AWAY, redis_answers
from pipeline.models import Run
from pipeline.runs.claims import held_chunks
from pipeline.runs.dispatch import TURN_SECONDS


@dataclass(frozen=True)
class Wait:
    reason: str
    needs_mending: bool = False


NO_WORKER = Wait("No worker seems to be running. `nlpgen doctor` says how to start one.", True)


def wait_of(run: Run) -> Wait | None:
    held = set(held_chunks().values_list("run_id", flat=True))
    if run.state != Run.State.RUNNING or not run.is_queued or run.pk in held:
        return None
    if settings.REDIS_URL and not redis_answers(settings.REDIS_URL):
        return Wait(f"Waiting for the queue. {REDIS_AWAY}", True)
    if others := Run.objects.filter(pk__in=held, is_queued=True).order_by("pk"):
        names = ", ".join(f"“{other.draft if other.is_draft else other}”" for other in others)
        turns = f"Runs take turns of about {TURN_SECONDS // 60} minutes."
        return Wait(f"Waiting for a worker, which is labelling {names}. {turns}")
    if not has_worker("runs"):
        return NO_WORKER
    if settings.REDIS_URL and not is_present("sweep"):
        advice = "Unless one runs on another machine, start `nlpgen up` or `nlpgen sweep`."
        return Wait(f"Waiting for a sweep to hand it to a worker. {advice}", True)
    if job := Job.objects.filter(state=Job.State.RUNNING).order_by("pk").first():
        return Wait(f"Waiting for a worker, which may be busy with the job “{job.title}”.")
    return Wait("Waiting for a worker to take it up.")
