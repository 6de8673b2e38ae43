"""Whether a run's labels have all arrived."""

from nlpgen_site.errors import Refusal
from pipeline.models import Run


def refuse_if_importing(run: Run, hold: bool = False) -> None:
    """A first study would cover only the start of the file, and could shut the rest out for good.

    With `hold`, in a transaction, no import can begin until that ends.
    """
    rows = Run.objects.select_for_update(no_key=True) if hold else Run.objects.all()
    stored = rows.filter(pk=run.pk).first()
    if stored is None:
        raise Refusal(f"The run “{run}” has been deleted.")
    if stored.is_importing and not run.studies.exists():
        raise Refusal(f"No study can be made of the run “{run}” yet. {stored.hold_up}")
