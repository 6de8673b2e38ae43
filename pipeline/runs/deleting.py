from django.db import transaction
from django.db.models import ProtectedError

from nlpgen_site.audit import log
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from pipeline.models import Run, Trace
from pipeline.runs.keys import forget_key


def delete_run(run: Run, by: Account | None) -> None:
    """Deletes a run with its results and traces. Its replies stay, for other runs to reuse."""
    try:
        with transaction.atomic():
            log(by, f"Deleted the run “{run.name}”", run)
            Run.objects.filter(pk=run.pk).delete()
    except ProtectedError as error:
        users = ", ".join(sorted(f"“{user}”" for user in error.protected_objects))
        raise Refusal(f"The run “{run.name}” is used by {users}. Archive it instead.") from None
    Trace.objects.filter(run_id=run.pk).delete()
    forget_key(run)
