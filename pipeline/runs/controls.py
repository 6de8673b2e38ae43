"""Pausing, resuming and the like. Whoever is labelling notices within about a second."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.engines.options import model_options
from pipeline.models import Chunk, Result, Run
from pipeline.runs.creating import checked_options
from pipeline.runs.keys import keep_key, kept_key
from pipeline.runs.planning import chunks_of

UNFINISHED = (Run.State.RUNNING, Run.State.PAUSED)


def pause(run: Run, by: Account | None) -> None:
    _change(run, by, "Paused", (Run.State.RUNNING,), state=Run.State.PAUSED, hold_up="")


def cancel(run: Run, by: Account | None) -> None:
    """Keeps what has been labelled."""
    _change(run, by, "Cancelled", UNFINISHED, state=Run.State.CANCELLED, hold_up="", after_retry="")


def resume(run: Run, by: Account | None, *, queued: bool, trial: bool = False) -> None:
    """Goes on with whatever has no result yet, papers that were imported since included."""
    _check_own_labels(run)
    changes = _going(run, queued) | {"is_trial": trial, "after_retry": ""}
    _change(run, by, "Resumed", tuple(Run.State), **changes)


@transaction.atomic
def carry_on(run: Run, by: Account | None, *, queued: bool) -> None:
    """Goes on with the trial, retry or run that was under way, and with no more than that."""
    _lock(run)
    if not (run.state == Run.State.RUNNING or run.is_trial or run.after_retry):
        raise Refusal(f"The run “{run.name}” is {run.state}, with no trial or retry to finish.")
    _change(run, by, "Resumed", tuple(Run.State), **_going(run, queued))


@transaction.atomic
def retry_failed(run: Run, by: Account | None, *, queued: bool) -> None:
    """Asks again what got no answer. A run that had stopped labels nothing else, and stops again.

    The answers that those sentences did get are reused.
    """
    _check_own_labels(run)
    _lock(run)
    ids = list(failed(run).order_by("sentence_id").values_list("sentence_id", flat=True))
    if not ids:
        return
    changes = _going(run, queued)
    if run.state != Run.State.RUNNING and not run.after_retry:
        run.chunks.all().delete()  # A resume plans them again.
        changes["after_retry"] = run.state
    failed(run).delete()
    Chunk.objects.bulk_create(chunks_of(run, ids), batch_size=500)
    changes |= {"retries": F("retries") + 1, "revision": F("revision") + 1}
    verb = f"Retried the failed {run.corpus.nouns.sentence}s ({len(ids):,}) of"
    _change(run, by, verb, tuple(Run.State), done=run.results.count(), **changes)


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
    if run.settings["url"] != earlier["url"]:
        run.settings["limit_field"] = "max_tokens"  # Another server may ignore the other.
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


def _check_own_labels(run: Run) -> None:
    if run.is_imported:
        raise Refusal(f"The labels of “{run.name}” were made elsewhere, so it cannot go on here.")


def _going(run: Run, queued: bool) -> dict[str, Any]:
    return {
        "state": Run.State.RUNNING,
        "is_queued": queued,
        "hold_up": "",
        "is_archived": run.is_draft,
    }


def _lock(run: Run) -> None:
    run.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))


def _change(run: Run, by: Account | None, verb: str, states: tuple[str, ...], **to: Any) -> None:
    with transaction.atomic():
        changed = Run.objects.filter(pk=run.pk, state__in=states).update(**to)
        run.refresh_from_db()
        if not changed:
            raise Refusal(f"The run “{run.name}” is already {run.state}.")
        log(by, f"{verb} the run “{run.name}”", run)
