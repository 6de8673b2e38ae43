"""What an import did, or in a dry run would do."""

from dataclasses import dataclass, field

from nlpgen_site.plurals import counted
from pipeline.readers.tables import Table
from pipeline.readers.tables.cells import shortened

MOST_COLUMNS_NAMED = 20


@dataclass
class Summary:
    corpus: str
    unit: str
    """What `added` and `already_there` count."""
    is_dry_run: bool = False
    added: int = 0
    already_there: int = 0
    new_sentences: int = 0
    quarantined: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Each names the file and the cause."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Each names a paper that was added, and what it lacks."""

    @property
    def found_nothing(self) -> bool:
        return not self.added and not self.already_there

    def __str__(self) -> str:
        verb = "Dry run, nothing stored: would add" if self.is_dry_run else "Added"
        has_sentences = self.added and not self.unit.endswith("text")
        sentences = f" ({counted(self.new_sentences, 'new sentence')})" if has_sentences else ""
        return (
            f"{verb} {counted(self.added, self.unit)}{sentences} to “{self.corpus}”. "
            f"Already there: {self.already_there:,}. "
            + (f"Quarantined: {len(self.quarantined):,}. " if self.unit == "paper" else "")
            + f"Refused: {len(self.refused):,}."
            + (f" With warnings: {len(self.warnings):,}." if self.warnings else "")
        )

    def note_layout(self, table: Table) -> None:
        """Says which columns were passed over, and what was assumed for those that are absent."""
        if table.spare:
            unread = ", ".join(map(shortened, table.spare[:MOST_COLUMNS_NAMED]))
            self.notes.append(f"Columns of {table.name} that were not read: {unread}.")
        if "paper" not in table.columns:
            self.notes.append(f"{table.name} has no paper column, so each text stands alone.")
            if self.found_nothing:
                self.unit = self.unit.replace("paper", "text").replace("sentence", "text")
            return
        if "index" not in table.columns:
            self.notes.append(f"{table.name} has no index column, so its rows were numbered.")
        if "section" not in table.columns:
            self.notes.append(f"{table.name} has no section column, so runs take every sentence.")
