"""The columns of a label table, beyond a sentence table's and one for each module."""

from collections.abc import Sequence

FINAL_LABEL = "final_label"
LABELLED_BY = "labelled_by"
BASELINE = "rule baseline"
_PARTLY_RULES = "model; rules for "


def reasoning_column(module: str) -> str:
    return f"{module}_reasoning"


def confidence_column(module: str) -> str:
    return f"{module}_confidence"


def field_column(caption: str) -> str:
    """For a field whose caption is already a column's heading."""
    return f"{caption} (field)"


def partly_by_rules(modules: Sequence[str]) -> str:
    return _PARTLY_RULES + ", ".join(modules)


def rule_modules_in(labelled_by: str) -> list[str]:
    return labelled_by.partition(_PARTLY_RULES)[2].replace(",", " ").split()
