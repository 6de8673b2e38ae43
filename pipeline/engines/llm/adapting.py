"""What a run sends in place of a field that its server refuses, and its record of that."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from pipeline.engines.options import ModelOptions
from pipeline.models import Run

ADAPTED = {"limit_field", "temperature", "refused_temperature"}


def adapted(options: ModelOptions, refused: Collection[str]) -> ModelOptions:
    changes: dict[str, Any] = {}
    if "max_tokens" in refused:
        changes["limit_field"] = "max_completion_tokens"
    if "temperature" in refused and options.temperature is not None:
        changes |= {"temperature": None, "refused_temperature": options.temperature}
    return options.model_copy(update=changes)


@transaction.atomic
def record_refused(run: Run, refused: Collection[str], has_answers: bool) -> None:
    """Other workers, a resume and the provenance all go by the stored settings."""
    row = Run.objects.filter(pk=run.pk)
    if (stored := row.select_for_update(no_key=True).first()) is None:
        return
    before = ModelOptions.model_validate(stored.settings)
    after = adapted(before, refused)
    changes = after.model_dump(include=ADAPTED)
    has_answers = has_answers or bool(stored.prompt_tokens or stored.reused)
    if has_answers and after.temperature != before.temperature:
        changes["refused_midway"] = True
    row.update(settings=stored.settings | changes)
    run.settings |= changes


def adaptations(settings: dict[str, Any]) -> list[str]:
    """How the requests differ from what was asked for, in words."""
    notes = []
    if settings.get("limit_field") == "max_completion_tokens":
        notes.append(
            "The server refused max_tokens, so the limit is sent as max_completion_tokens."
        )
    if (asked := settings.get("refused_temperature")) is not None:
        notes.append(
            f"The server refused temperature {asked:g}, so none is sent and its default applies."
        )
        if settings.get("refused_midway"):
            notes.append(f"Earlier answers were given at temperature {asked:g}.")
    return notes
