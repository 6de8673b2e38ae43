"""What the writer and the reader of annotators' workbooks agree on."""

from annotation.models import Participant
from pipeline.readers.tables.cells import column_key
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme

ID, ANSWER, CORRECTION, COMMENT = "ID", "Your answer", "Correction", "Comment"
PAPER, MODEL_ANSWER, REASONING = "Paper", "Model’s answer", "Model’s reasoning"
_OWN = (ID, ANSWER, CORRECTION, COMMENT, PAPER)
_OWN_KEYS = tuple(map(column_key, (*_OWN, MODEL_ANSWER, REASONING)))


def row_id(participant: Participant, key: str) -> str:
    """It names the holder too, so that a workbook is never credited to a seat's next holder."""
    return f"{participant.pseudonym}-{key}"


def input_heading(name: str) -> str:
    heading = name.replace("_", " ").capitalize()
    is_taken = heading.casefold().startswith(tuple(own.casefold() for own in _OWN))
    return f"Shown {heading.lower()}" if is_taken else heading


def input_headings(scheme: Scheme, module: Module) -> dict[str, str]:
    """By input, with two that are compared side by side. No heading can be taken for another."""
    names = list(module.reads)
    if module.compares:
        place = min(map(names.index, module.compares.fields))
        names = [name for name in names if name not in module.compares.fields]
        names[place:place] = module.compares.fields
    headings: dict[str, str] = {}
    for name in names:
        field = scheme.fields_by_name.get(name)
        heading = " ".join(field.caption.split()) if field else input_heading(name)
        if field and (column_key(heading) in _OWN_KEYS or heading.startswith(ANSWER)):
            heading = f"Shown: {heading}"
        while column_key(heading) in map(column_key, headings.values()):
            heading += f" ({name})"
        headings[name] = heading
    return headings
