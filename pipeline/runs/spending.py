"""A run's prices, and the limit on its cost at which it pauses."""

from django.db import transaction

from nlpgen_site.audit import log
from nlpgen_site.models import Account
from nlpgen_site.templatetags.formats import money
from pipeline.engines.options import MONEY, model_options
from pipeline.models import Reply, Run

RECENT_REPLIES = 1000


@transaction.atomic
def set_prices(run: Run, by: Account | None, **amounts: float | None) -> None:
    """None removes one. No server is asked, so a finished run can be priced afterwards."""
    run.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))
    checked = model_options(run.settings | amounts).model_dump(include=set(amounts))
    for name, new in checked.items():
        if (old := run.settings.get(name)) != new:
            change = f"from {'none' if old is None else old} to {'none' if new is None else new}"
            log(by, f"Changed the {MONEY[name]} of the run “{run.name}” {change}", run)
    was_stopped = run.hold_up and run.hold_up == reason_to_stop(run)
    run.settings |= checked
    if was_stopped:
        run.hold_up = reason_to_stop(run)
    run.save(update_fields=["settings", "hold_up"])


def reason_to_stop(run: Run) -> str:
    """Why the cost limit allows no further call, if it does not."""
    if (limit := run.settings.get("cost_limit")) is None or run.done >= run.total:
        return ""
    if run.cost is not None and run.cost >= limit:
        # The cost is not quoted, as the calls in flight will add to it.
        return (
            f"It has reached its cost limit of {money(limit)}. Raise that (--cost-limit) to go on."
        )
    if run.cost is None and _was_just_answered(run):
        return (
            "The server reports no tokens, so the cost limit cannot be kept. "
            "Remove the limit on the run’s Settings tab to go on."
        )
    return ""


def _was_just_answered(run: Run) -> bool:
    """A call that was refused reports no tokens either, and is free."""
    recent = Reply.objects.order_by("-pk").values_list("origin", "status")[:RECENT_REPLIES]
    return (run.token, 200) in recent
