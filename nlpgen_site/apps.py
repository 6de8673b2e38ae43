from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from nlpgen_site.environment import SECONDS_TO_WAIT_FOR_A_LOCK


class SiteConfig(AppConfig):
    name = "nlpgen_site"

    def ready(self) -> None:
        connection_created.connect(limit_lock_waits)


def limit_lock_waits(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """Not a start-up option, which poolers refuse. A limit that is already set stands."""
    if connection.vendor == "postgresql":
        with connection.wrap_database_errors:
            connection.connection.execute(
                "SELECT set_config('lock_timeout', %s, false) "
                "WHERE current_setting('lock_timeout') = '0'",
                [f"{SECONDS_TO_WAIT_FOR_A_LOCK}s"],
            )
