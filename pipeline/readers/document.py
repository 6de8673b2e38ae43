"""The plain form that every paper reader gives."""

from dataclasses import dataclass, field

ZONING_FORMAT = "zoning"


@dataclass
class Part:
    """The prose directly under one heading."""

    headings: tuple[str, ...]
    """The heading's ancestors, then the heading itself. Empty for text under no heading."""
    paragraphs: list[str]
    unread: list[str] = field(default_factory=list)
    """Text here that the reader could tell neither for prose nor for a figure, note or the like."""


@dataclass
class Document:
    name: str
    format: str
    title: str = ""
    parts: list[Part] = field(default_factory=list)
    venue: str = ""
    year: int | None = None
    licence: str = ""
    doi: str = ""
    arxiv_id: str = ""
    anthology_id: str = ""
    from_print: bool = False
    """The text was lifted from pages, so words and sentences may be cut at line and page ends."""
    warnings: list[str] = field(default_factory=list)
    """What the reader knows that it missed, each as a sentence for the PI."""
