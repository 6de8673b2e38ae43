"""The columns of a label table, beyond a sentence table's and one for each module."""

FINAL_LABEL = "final_label"
LABELLED_BY = "labelled_by"
BASELINE = "rule baseline"


def reasoning_column(module: str) -> str:
    return f"{module}_reasoning"
