"""Finding papers by their covariates."""

from typing import Any

from django.db.models import F, Func, TextField, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact


class Covariate(Func):
    """Its text. Django's own lookups would take the heading “2020” for a place in a list."""

    template = "(%(expressions)s::text)"
    arg_joiner = " ->> "
    output_field = TextField()

    def __init__(self, paper: str, heading: str) -> None:
        super().__init__(F(f"{paper}__covariates"), Value(heading))

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "(SELECT value FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") WHERE key = ")


def has_covariate(paper: str, heading: str, value: str) -> Exact:
    """A filter on rows whose `paper` lookup leads to one. An empty value finds those without."""
    return Exact(Coalesce(Covariate(paper, heading), Value("", TextField())), value)
