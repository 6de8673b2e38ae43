"""Reads whatever was handed over: judgement tables, workbooks, or folders or zips of them."""

from collections.abc import Sequence
from pathlib import Path

from annotation.exports.layout import JUDGEMENTS, MANIFEST, csv_name
from annotation.imports.judgement_table import table_rows
from annotation.imports.rows import Faults, Given
from annotation.imports.workbooks.reading import open_workbook, workbook_rows
from annotation.models import Study
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress
from pipeline.readers.archives import Allowance, Unpacked
from pipeline.readers.tables import ColumnMapping, MissingColumns

SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx", ".xls", ".ods")
"""The last two cannot be read, and must be refused by name rather than passed over."""


def rows_in(
    paths: Sequence[Path],
    study: Study,
    mapping: ColumnMapping | None,
    notes: list[str],
    progress: Progress,
) -> list[Given]:
    bundles = {path: _unpacked(path) for path in paths if is_bundle(path)}
    files = [
        file
        for path in paths
        for file in _files(bundles[path].folder if path in bundles else path, path)
    ]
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


def is_bundle(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _unpacked(path: Path) -> Unpacked:
    try:
        unpacked = Unpacked(path, Allowance(path))
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}.") from None
    for name, cause in unpacked.refused:
        raise Refusal(f"{path.name}: {name}: {cause}.")
    return unpacked


def _files(path: Path, given_as: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if (path / MANIFEST).is_file():
        return [path / csv_name(JUDGEMENTS)]  # An audited set, whose other tables are not these.
    found = sorted(
        file
        for file in path.rglob("*")
        # Spreadsheets and macOS leave such files beside the real ones.
        if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~$"))
    )
    if not found:
        raise Refusal(f"{given_as.name or given_as} holds no table or workbook.")
    return found
