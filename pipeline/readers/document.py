"""The plain form that every paper reader gives."""

from dataclasses import dataclass, field


@dataclass
class Part:
    """The prose directly under one heading."""

    headings: tuple[str, ...]
    """The heading's ancestors, then the heading itself. Empty for text under no heading."""
    paragraphs: list[str]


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
