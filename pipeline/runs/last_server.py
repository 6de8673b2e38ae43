"""The server that a form offers."""

from typing import Any

from django.utils import timezone

from pipeline.engines.options import MONEY, default_server
from pipeline.models import Run

STARTED = timezone.now()
REMEMBERED = ("url", "model", "concurrency", "max_tokens", *MONEY)


def last_model_run() -> Run | None:
    """NLPGEN_MODEL_URL outranks the runs before this start, as `up --model` takes a new port."""
    runs = Run.objects.filter(engine=Run.Engine.LLM, settings__has_key="url")
    if default_server()["url"]:
        runs = runs.filter(created_at__gte=STARTED)
    # Another installation's server is not one that this has used.
    return runs.exclude(settings__has_key="carried_from").order_by("-pk").first()


def server_of(run: Run | None) -> dict[str, Any]:
    if run is None:
        return dict(default_server())
    return {name: run.settings[name] for name in REMEMBERED if name in run.settings}
