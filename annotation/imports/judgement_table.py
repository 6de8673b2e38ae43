"""Reads a judgement table: one row for each thing that a person said."""

from pathlib import Path

from annotation.imports.rows import Faults, Given
from annotation.models import Judgement, Protocol
from annotation.studies.sampling import MOST_SEATS
from annotation.studies.sides import has_random_order
from pipeline.readers.tables import ColumnMapping, Row, open_table
from pipeline.readers.tables.cells import column_key, shortened
from pipeline.schemes.answers import read_yes_no
from pipeline.schemes.scheme import Scheme

REQUIRED = ("protocol", "module", "paper", "index", "annotator", "value")
OPTIONAL = ("comment", "round", "correction", "seats", "simulated", "swapped")
MOST_ROUNDS = 100
_PROTOCOLS = {protocol: protocol for protocol in Protocol.values}


def table_rows(
    path: Path, scheme: Scheme, faults: Faults, mapping: ColumnMapping | None = None
) -> list[Given]:
    modules = {column_key(name): name for name in scheme.module_names}
    rows = []
    for row in open_table(path, REQUIRED, OPTIONAL, mapping):
        with faults.at():
            rows.append(_given(row, scheme, modules))
    return rows


def _given(row: Row, scheme: Scheme, modules: dict[str, str]) -> Given:
    value, protocol = row["value"], _one_of(row, "protocol", _PROTOCOLS)
    module = _one_of(row, "module", modules)
    return Given(
        place=f"{row.table.name}, row {row.number}",
        source=Judgement.Source.TABLE,
        protocol=protocol,
        item=(module, row.filled("paper"), row.integer("index")),
        round=_from_one(row, "round", MOST_ROUNDS) or 1,
        annotator=row.filled("annotator") if value else row["annotator"],
        value=value,
        correction=row["correction"],
        comment=row["comment"],
        seats=_from_one(row, "seats", MOST_SEATS),
        is_simulated=bool(read_yes_no(row["simulated"])),
        is_swapped=_is_swapped(row) if has_random_order(scheme.module(module), protocol) else None,
    )


def _is_swapped(row: Row) -> bool | None:
    if (is_swapped := read_yes_no(row["swapped"])) is None and row["swapped"]:
        raise row.refuse(f"swapped {shortened(row['swapped'])} is not True, False or empty.")
    return is_swapped


def _one_of(row: Row, column: str, known: dict[str, str]) -> str:
    cell = row.filled(column)
    if cell in known.values():
        return cell
    if found := known.get(column_key(cell)):
        return found
    raise row.refuse(f"{column} {shortened(cell)} is not one of: {', '.join(known.values())}.")


def _from_one(row: Row, column: str, largest: int) -> int | None:
    if not row[column]:
        return None
    if number := row.integer(column, largest):
        return number
    raise row.refuse(f"{column} “0” is too small: it counts from 1.")
