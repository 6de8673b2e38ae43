"""What an import of judgements did."""

from dataclasses import dataclass, field
from enum import StrEnum

from annotation.models import Study
from nlpgen_site.plurals import counted


class OnConflict(StrEnum):
    REPORT = "report"
    """The stored answer stands, and its batch is not handed in until the PI has chosen."""
    KEEP = "keep"
    OVERWRITE = "overwrite"


@dataclass(frozen=True)
class Conflict:
    """A row that differs from the judgement already stored in its seat."""

    place: str
    annotator: str
    about: str
    stored: str
    given: str

    def __str__(self) -> str:
        return (
            f"{self.place}: conflict for {self.annotator} on {self.about}. "
            f"Stored: {self.stored}. In the file: {self.given}."
        )


@dataclass
class Receipt:
    study: Study
    on_conflict: OnConflict
    added: int = 0
    already_there: int = 0
    commented: int = 0
    """Of those already there, how many gained their first comment."""
    handed_in: int = 0
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def overwrites(self) -> bool:
        return self.on_conflict == OnConflict.OVERWRITE

    @property
    def is_undecided(self) -> bool:
        return bool(self.conflicts) and self.on_conflict == OnConflict.REPORT

    @property
    def replaced(self) -> int:
        return len(self.conflicts) if self.overwrites else 0

    def __str__(self) -> str:
        comments = f" New comments: {self.commented:,}." if self.commented else ""
        conflicts = ""
        if self.conflicts:
            taken = "the file’s answer was taken" if self.overwrites else "the stored answer stands"
            conflicts = f" {counted(len(self.conflicts), 'conflict')}, where {taken}."
        return (
            f"Added {counted(self.added, 'judgement')} to “{self.study}”. "
            f"Already there: {self.already_there:,}. Batches handed in: {self.handed_in:,}."
            f"{comments}{conflicts}"
        )
