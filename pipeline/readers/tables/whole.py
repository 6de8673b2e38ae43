"""A table with every column under its own heading, for a PI to give each a role."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.cells import cleaned, column_key, shortened
from pipeline.readers.tables.header import Header, find_header
from pipeline.readers.tables.table import Table, grids_of

ROWS_A_GLANCE = 100


def open_whole(path: Path, expected: Collection[str] = ()) -> Table:
    """The `expected` headings help to find the header."""
    keys, name = set(map(column_key, expected)), path.name
    grids = grids_of(path, name, keys)
    header = find_header(grids, keys, keys, name)
    above, below = _glance(header)
    notes = _about_first_row(name, header, below) if header.number else []
    if above:
        notes.append(f"Row {header.number} is the header, and what is above it was not read.")
    if header.grid.sheet and len(grids) > 1:
        notes.append(f"Of the {len(grids)} sheets, only “{header.grid.sheet}” was read.")
    width = max(map(len, [header.cells, *below])) if header.grid.sheet else len(header.cells)
    cells = [*header.cells, *[""] * (width - len(header.cells))]
    for place in _filled(header, {place for place, heading in enumerate(cells) if not heading}):
        cells[place] = f"Column {place + 1}"
        notes.append(f"Column {place + 1} has no heading, and is called so.")
    table = Table(name, replace(header, cells=cells, keys=list(map(column_key, cells))), {})
    table.refuse_repeated_headings()
    table.notes = notes
    return table


def _glance(header: Header) -> tuple[list[list[str]], list[list[str]]]:
    """The filled rows above the header, and the first ones below it."""
    with closing(header.grid.records(True)) as records:
        filled = list(islice((r for r in records if any(map(str.strip, r[1]))), ROWS_A_GLANCE))
    below = [cells for number, cells in filled if number > header.number and cells != header.cells]
    return [cells for number, cells in filled if number < header.number], below


def _filled(header: Header, places: set[int]) -> list[int]:
    """Those that hold anything, however far down."""
    empty = set(places)
    with closing(header.grid.records(False)) as records:
        while empty and (record := next(records, None)):
            number, cells = record
            if number > header.number:
                empty -= {place for place in empty if place < len(cells) and cells[place].strip()}
    return sorted(places - empty)


def _about_first_row(name: str, header: Header, below: list[list[str]]) -> list[str]:
    """A heading that is also a value below it, or is a sentence, is a sign of data."""
    recurring = [
        heading
        for place, heading in enumerate(header.cells)
        if heading and any(cleaned(row[place]) == heading for row in below if len(row) > place)
    ]
    wordy = [heading for heading in header.cells if len(heading.split()) > 3]
    advice = "Add a row of headings above it."
    if recurring and wordy:
        raise Refusal(f"The first row of {name} looks like data: {shortened(wordy[0])}. {advice}")
    sentences = [h for h in header.cells if " " in h and h.endswith((".", "!"))]
    if doubtful := sentences or recurring[1:]:
        return [f"The first row was taken for headings, but {shortened(doubtful[0])} may be data."]
    return []
