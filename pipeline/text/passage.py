from dataclasses import dataclass


@dataclass(slots=True)
class Passage:
    """A sentence, where it stands, and the two sentences before it under the same heading."""

    sentence_id: int
    paper: str
    index: int
    section: str
    text: str
    context: str = ""
    heading: str = ""
    fields: dict[str, str] | None = None
    """An item's named texts, where it has some."""
