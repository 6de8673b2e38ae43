from typing import Any

from django.conf import settings
from django.db.models import Model

BULKY_MODELS = {("pipeline", "reply"), ("pipeline", "trace")}


def replies_database() -> str:
    """On SQLite the model's replies have a file of their own, away from the annotators' writer."""
    return "replies" if "replies" in settings.DATABASES else "default"


def _database(app_label: str, model_name: str | None) -> str:
    return replies_database() if (app_label, model_name) in BULKY_MODELS else "default"


class RepliesRouter:
    def db_for_read(self, model: type[Model], **hints: Any) -> str:
        return _database(model._meta.app_label, model._meta.model_name)

    db_for_write = db_for_read

    def allow_migrate(
        self, db: str, app_label: str, model_name: str | None = None, **hints: Any
    ) -> bool:
        return db == _database(app_label, model_name)
