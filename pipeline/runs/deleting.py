from typing import Any

from django.core.cache import caches
from django.db import transaction
from django.db.models import QuerySet

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.progress import Progress, silent
from pipeline.models import Run, Trace
from pipeline.runs.keys import forget_key

ROWS_A_TRANSACTION = 5000


def check_unused(run: Run) -> None:
    if studies := ", ".join(f"“{study}”" for study in run.studies.order_by("name")):
        raise Refusal(f"The run “{run.name}” is used by {studies}. Archive it instead.")


def delete_run(run: Run, by: Account | None, progress: Progress = silent) -> None:
    """Goes in pieces, so that annotators are not kept waiting. Its replies stay for reuse."""
    row = Run.objects.filter(pk=run.pk)
    with transaction.atomic():
        check_unused(run)
        # If this is interrupted, what is left is out of the way and can be deleted again.
        row.update(state=Run.State.CANCELLED, is_archived=True)
    _delete_in_pieces(run.results.all(), progress)
    with transaction.atomic():
        log(by, f"Deleted the run “{run.name}”", run)
        row.delete()
    _delete_in_pieces(Trace.objects.filter(run_id=run.pk), progress)
    forget_key(run)
    caches["columns"].clear()  # One run's cannot be picked out. The others' are read again.


def _delete_in_pieces(rows: QuerySet[Any], progress: Progress) -> None:
    done, total = 0, rows.count()
    piece = rows.model.objects.filter(pk__in=rows.values("pk")[:ROWS_A_TRANSACTION])
    while deleted := piece.delete()[0]:
        done += deleted
        progress(done, total, str(rows.model._meta.verbose_name_plural))
