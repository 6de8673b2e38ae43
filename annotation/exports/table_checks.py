"""Whether an audited set's tables agree with each other. Each check names its first bad row."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import zip_longest

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from annotation.exports import layout
from annotation.exports.archive import Files
from annotation.exports.comparing import TOLERANCE
from annotation.exports.formats import PARQUET_TYPES
from annotation.exports.items import AUDIT_COLUMNS, WEIGHT, audit_cells
from annotation.exports.labels import RELIABILITY, own_column
from annotation.exports.reading import Cells, key_of, read_rows, signature_of
from annotation.stats.audited import audited_answers, item_weights
from annotation.stats.study import StudyFigures
from nlpgen_site.errors import Refusal
from nlpgen_site.progress import Progress
from pipeline.readers.tables.cells import shortened
from pipeline.schemes.columns import FINAL_LABEL
from pipeline.schemes.signature import decode


def check_parquet(files: Files, table: str, size: int, progress: Progress) -> None:
    as_csv, as_parquet = layout.csv_name(table), layout.parquet_name(table)
    pairs = zip_longest(read_rows(files, table, dict), _parquet_rows(files, as_parquet))
    count = 0
    for count, (row, twin) in enumerate(pairs, 1):
        progress(count, size, f"Comparing {as_parquet}")
        if row is None or twin is None:
            raise Refusal(f"{as_csv} has {'fewer' if twin else 'more'} rows than {as_parquet}.")
        if row != twin:
            column = next(name for name in (*row, *twin) if row.get(name) != twin.get(name))
            raise Refusal(f"{as_csv}, row {count + 1}: {column} differs from {as_parquet}.")
    if count != size:
        raise Refusal(f"{as_csv} has {count:,} rows, but {layout.PROVENANCE} says {size:,}.")


def check_audited(files: Files, figures: StudyFigures, reference: str) -> None:
    audited = audited_answers(figures.tables, reference, figures.panels)
    weights = item_weights(figures.tables, audited)

    def check(row: Cells) -> None:
        if (found := audited.pop(key_of(row), None)) is None:
            raise Refusal(f"its item is repeated, or is not in {layout.csv_name(layout.ITEMS)}.")
        for column, cell in zip(AUDIT_COLUMNS, audit_cells(found), strict=True):
            _expect(column, row[column], cell)
        if WEIGHT in row:
            _expect_number(WEIGHT, row[WEIGHT], weights.get(found.item.key))

    list(read_rows(files, layout.AUDITED, check))
    if audited:
        raise Refusal(f"{layout.csv_name(layout.AUDITED)} lacks {len(audited):,} of the items.")


def check_labels(files: Files, figures: StudyFigures) -> None:
    scheme = figures.tables.scheme
    reliabilities = {label.name: label.reliability.value for label in figures.labels}
    final, reliability = own_column(scheme, FINAL_LABEL), own_column(scheme, RELIABILITY)

    @cache
    def label_of(marks: str) -> str:
        return scheme.label(decode(scheme, marks))

    def check(row: Cells) -> None:
        _expect(final, row[final], label_of(signature_of(scheme, row)))
        _expect_number(reliability, row.get(reliability, ""), reliabilities.get(row[final]))

    list(read_rows(files, layout.LABELS, check))


def _expect_number(column: str, said: str, found: float | None) -> None:
    if not said or found is None or not abs(float(said) - found) <= TOLERANCE:
        _expect(column, said, "" if found is None else str(found))


def _expect(column: str, said: str, found: str) -> None:
    if said != found:
        raise Refusal(f"{column} is {shortened(said)}, but the tables give {shortened(found)}.")


def columns_of(files: Files, table: str) -> dict[str, type]:
    kinds = {stored: kind for kind, stored in PARQUET_TYPES.items()}
    with _parquet(files, layout.parquet_name(table)) as file:
        return {column.name: kinds[column.type] for column in file.schema_arrow}


def _parquet_rows(files: Files, name: str) -> Iterator[Cells]:
    with _parquet(files, name) as file:
        for batch in file.iter_batches(1_000):
            for row in batch.to_pylist():
                yield {key: "" if cell is None else str(cell) for key, cell in row.items()}


@contextmanager
def _parquet(files: Files, name: str) -> Iterator[ParquetFile]:
    # Parquet is read from its end, and seeking inside a zip starts again each time.
    with tempfile.TemporaryFile() as copy:
        with files.open(name) as file:
            shutil.copyfileobj(file, copy)
        try:
            yield ParquetFile(copy, pre_buffer=False)
        except (pa.ArrowException, OSError, UnicodeDecodeError):
            raise Refusal(f"{name} is damaged, or is not a Parquet file.") from None
