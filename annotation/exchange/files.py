"""Reads whatever was handed over: judgement tables, workbooks, or folders of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.exchange.given import Faults, Given
from annotation.exchange.judgement_table import table_rows
from annotation.exchange.workbooks.reading import open_workbook, workbook_rows
from annotation.models import Study
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress
from pipeline.readers.tables import ColumnMapping, MissingColumns

SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx")


def rows_in(
    paths: Sequence[Path],
    study: Study,
    mapping: ColumnMapping | None,
    notes: list[str],
    progress: Progress,
) -> list[Given]:
    files = list(_files(paths))
    faults = Faults()
    rows: list[Given] = []
    for done, path in enumerate(files):
        progress(done, len(files), f"Reading {path.name}")
        with faults.at():
            try:
                rows += table_rows(path, study.scheme, faults, mapping)
            except MissingColumns:
                if (workbook := open_workbook(path)) is None:
                    raise
                rows += workbook_rows(workbook, study, faults, notes)
    faults.refuse_if_any()
    return rows


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        found = sorted(
            file
            for file in path.rglob("*")
            # Spreadsheets and macOS leave such files beside the real ones.
            if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))
        )
        if not found:
            raise Refusal(f"The folder {path} holds no table or workbook.")
        yield from found
