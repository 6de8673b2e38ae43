"""Reading a whole table once, to learn what its columns hold."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress, silent
from pipeline.imports.tables.columns import Column
from pipeline.imports.tables.roles import Role, likely_roles
from pipeline.readers.tables import Row, Table, open_whole

ROWS_KEPT = 3
LONGEST_KEPT = 600


@dataclass(frozen=True)
class Survey:
    size: int
    columns: dict[str, Column]
    first_rows: list[dict[str, str]]
    notes: list[str] = field(default_factory=list)

    def likely_roles(self) -> dict[str, Role]:
        return likely_roles(list(self.columns.values()))

    def likely_columns(self) -> dict[str, str]:
        """The first heading that is likely for each of `text`, `label`, `reasoning` and `id`."""
        first = {role: heading for heading, role in reversed(self.likely_roles().items())}
        names = {"text": Role.TEXT, "label": Role.MODEL, "reasoning": Role.REASONING, "id": Role.ID}
        return {name: first.get(role, "") for name, role in names.items()}


def survey(path: Path, progress: Progress = silent) -> Survey:
    table = open_whole(path)
    return survey_of(table, table.columns, progress)


def survey_of(
    table: Table,
    headings: Iterable[str],
    progress: Progress = silent,
    leaves: Callable[[Row], object] = lambda row: False,
) -> Survey:
    """The rows that it `leaves` count towards its size, and towards no column."""
    columns = {heading: Column(heading) for heading in headings}
    seen: dict[str, set[int]] = {heading: set() for heading in columns}
    size, first_rows = 0, []
    for size, row in enumerate(table, 1):
        if size <= ROWS_KEPT:
            first_rows.append({heading: row[heading][:LONGEST_KEPT] for heading in columns})
        for heading, column in () if leaves(row) else columns.items():
            column.count(row[heading], seen[heading])
        progress(size, None, "Reading the table")
    if not size:
        raise Refusal(f"{table.name} has a header but no rows.")
    return Survey(size, columns, first_rows, table.notes)
