"""What the writer and the reader of annotators' workbooks agree on."""

from annotation.models import Participant

ID, ANSWER, CORRECTION, COMMENT = "ID", "Your answer", "Correction", "Comment"


def row_id(participant: Participant, key: str) -> str:
    """It names the holder too, so that a workbook is never credited to a seat's next holder."""
    return f"{participant.pseudonym}-{key}"


def input_heading(name: str) -> str:
    return name.replace("_", " ").capitalize()
