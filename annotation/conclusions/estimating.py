"""A study's conclusions, from the database."""

from functools import lru_cache

from annotation.conclusions.presenting import Presented, present
from annotation.models import SavedConclusion, Study
from annotation.reports.cache import current_figures, version_of
from annotation.reports.loading import population_of
from annotation.stats.conclusions.concluding import conclude
from annotation.stats.conclusions.query import Query
from nlpgen_site import audit
from nlpgen_site.errors import Refusal
from nlpgen_site.models import Account
from nlpgen_site.names import checked_name


def estimate(study: Study, query: Query) -> Presented:
    return _estimate(study, query, version_of(study))


# A page's chart asks again for what the page did.
@lru_cache(maxsize=8)
def _estimate(study: Study, query: Query, version: str) -> Presented:
    figures = current_figures(study, version)
    return present(figures, conclude(figures, population_of(study), study.reference, query))


def save_conclusion(
    study: Study, name: str, query: Query, by: Account | None = None
) -> SavedConclusion:
    """With its defaults filled in, so that it goes on asking the same."""
    name = checked_name(name, "conclusion")
    asked = estimate(study, query).conclusion.query.model_dump(mode="json")
    saved, is_new = study.conclusions.get_or_create(name=name, defaults={"query": asked})
    if saved.query != asked:
        raise Refusal(f"Another conclusion is called “{name}”. Remove it, or choose another name.")
    if is_new:
        audit.log(by, f"Saved the conclusion “{name}”", study)
    return saved


def remove_conclusion(saved: SavedConclusion, by: Account | None = None) -> None:
    saved.delete()
    audit.log(by, f"Removed the conclusion “{saved}”", saved.study)
