"""What the writer and the reader of annotators' workbooks agree on."""

from annotation.models import Participant

ID, ANSWER, CORRECTION, COMMENT = "ID", "Your answer", "Correction", "Comment"
PAPER, MODEL_ANSWER, REASONING = "Paper", "Model’s answer", "Model’s reasoning"
_OWN = (ID, ANSWER, CORRECTION, COMMENT, PAPER)


def row_id(participant: Participant, key: str) -> str:
    """It names the holder too, so that a workbook is never credited to a seat's next holder."""
    return f"{participant.pseudonym}-{key}"


def input_heading(name: str) -> str:
    heading = name.replace("_", " ").capitalize()
    is_taken = heading.casefold().startswith(tuple(own.casefold() for own in _OWN))
    return f"Shown {heading.lower()}" if is_taken else heading
