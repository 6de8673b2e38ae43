"""What a PI asks about the corpus."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Query(BaseModel):
    """It is stored, and exported. What is left empty is filled in by `conclude`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    module: str = ""
    answer: str = ""
    """The outcome of a difference, trend or regression. Empty for a scale, it is its value."""
    by: str = ""
    groups: tuple[str, ...] = ()
    """Two values of `by` to compare."""
    predictors: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    """Covariates whose numbers are only names."""
    family: Literal["", "linear", "logistic"] = ""
    cluster: str | None = None
    """Empty for none."""
    systems: tuple[str, ...] = ()
    """The covariates that say which system wrote each side of a pair."""
    sides: tuple[str, ...] = ()
    """The answers that prefer the first side and the second."""
    people: Literal["audited", "verification", "independent"] = "audited"
