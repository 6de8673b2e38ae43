"""Finding papers by their covariates."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Func, QuerySet, TextField, Value
from django.db.models.functions import Coalesce

from pipeline.models import Corpus, Paper


class Covariate(Func):
    """Its text. Django's own lookups would take the heading “2020” for a place in a list."""

    template = "(%(expressions)s::text)"
    arg_joiner = " ->> "
    output_field = TextField()

    def __init__(self, heading: str) -> None:
        super().__init__(F("covariates"), Value(heading))

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "(SELECT value FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") WHERE key = ")


def papers_with(corpus: Corpus, values: Mapping[str, str]) -> QuerySet[Paper]:
    """`values` is by heading, and an empty one finds the papers that lack that covariate."""
    papers = corpus.papers.all()
    for number, (heading, value) in enumerate(values.items()):
        name, text = f"covariate_{number}", Coalesce(Covariate(heading), Value("", TextField()))
        papers = papers.alias(**{name: text}).filter(**{name: value})
    return papers
