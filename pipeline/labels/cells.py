from nlpgen_site.errors import Refusal
from pipeline.readers.tables import Row
from pipeline.schemes.answers import from_cell
from pipeline.schemes.module import Answer, Module


def answer_in(row: Row, column: str, module: Module, sentence: str) -> Answer | None:
    """None for an empty cell. What the scheme does not allow is refused with its file and row."""
    if not (cell := row[column]):
        return None
    try:
        return from_cell(module, cell, sentence)
    except Refusal as refusal:
        cause = str(refusal)
        raise row.refuse(cause if column in cause else f"{column}: {cause}") from None
