"""Pausing, resuming and the like. Whoever is labelling notices within about a second."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Result, Run
from pipeline.runs.creating import checked_options
from pipeline.runs.keys import keep_key, kept_key
from pipeline.runs.options import model_options

UNFINISHED = (Run.State.RUNNING, Run.State.PAUSED)


def pause(run: Run, by: Account | None) -> None:
    _change(run, by, "Paused", (Run.State.RUNNING,), state=Run.State.PAUSED, hold_up="")


def cancel(run: Run, by: Account | None) -> None:
    """Keeps what has been labelled."""
    _change(run, by, "Cancelled", UNFINISHED, state=Run.State.CANCELLED, hold_up="")


def resume(run: Run, by: Account | None, *, queued: bool, trial: bool = False) -> None:
    """Goes on with whatever has no result yet, papers that were imported since included."""
    if run.is_imported:
        raise Refusal(f"The labels of “{run.name}” were made elsewhere, so it cannot go on here.")
    changes = {"is_queued": queued, "is_trial": trial, "hold_up": "", "is_archived": run.is_draft}
    _change(run, by, "Resumed", tuple(Run.State), state=Run.State.RUNNING, **changes)


def retry_failed(run: Run, by: Account | None, *, queued: bool) -> None:
    """Asks again what got no answer. The answers that those sentences did get are reused."""
    with transaction.atomic():
        resume(run, by, queued=queued, trial=run.is_trial)
        count, _ = failed(run).delete()
        Run.objects.filter(pk=run.pk).update(
            retries=F("retries") + 1, revision=F("revision") + 1, done=run.results.count()
        )
        log(by, f"Retried the failed sentences ({count:,}) of the run “{run.name}”", run)
    run.refresh_from_db()


def reconnect(
    run: Run, by: Account | None, url: str = "", key: str = "", **limits: int | None
) -> None:
    """Checks the run's server, or another that serves the same model, and uses it from now on."""
    kept_url, kept = kept_key(run)
    if not url or url == run.settings["url"]:
        url, key = kept_url, key or kept
    given = {name: limit for name, limit in limits.items() if limit is not None}
    options = model_options({**run.settings, **given, "url": url})
    earlier = run.settings.copy()
    run.settings |= checked_options(options, key).model_dump()
    keep_key(run, url, key)
    with transaction.atomic():
        run.save(update_fields=["settings"])
        for name, words in (("url", "server"), ("max_tokens", "token limit")):
            if (old := earlier[name]) != (new := run.settings[name]):
                log(by, f"Changed the {words} of the run “{run.name}” from {old} to {new}", run)


def set_archived(run: Run, by: Account | None, archived: bool) -> None:
    if archived and run.state == Run.State.RUNNING:
        raise Refusal("Pause or cancel the run before archiving it.")
    _change(run, by, "Archived" if archived else "Restored", tuple(Run.State), is_archived=archived)


def failed(run: Run) -> QuerySet[Result]:
    return run.results.filter(is_complete__in=[False])


def _change(run: Run, by: Account | None, verb: str, states: tuple[str, ...], **to: Any) -> None:
    with transaction.atomic():
        changed = Run.objects.filter(pk=run.pk, state__in=states).update(**to)
        run.refresh_from_db()
        if not changed:
            raise Refusal(f"The run “{run.name}” is already {run.state}.")
        log(by, f"{verb} the run “{run.name}”", run)
