from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from nlpgen_site.errors import Refusal
from pipeline.readers.tables.grid import Grid
from pipeline.readers.tables.nested import objects_grid

ROWS_A_BATCH = 2_000


def parquet_grid(path: Path, name: str, whole: Collection[str] = ()) -> Grid:
    return objects_grid(partial(_objects, path, name), name, whole)


def _objects(path: Path, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        with path.open("rb") as opened, pq.ParquetFile(opened) as file:
            headings = file.schema_arrow.names
            if twice := [heading for heading in headings if headings.count(heading) > 1]:
                raise Refusal(f"{name}: two columns are called “{twice[0]}”.")
            batches = file.iter_batches(ROWS_A_BATCH, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Refusal(f"{name} is damaged, or is not a Parquet file: {error}") from None
