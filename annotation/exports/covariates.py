"""Each paper's covariates and metadata, as text."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from annotation.exports.layout import COVARIATES
from annotation.exports.sheets import Row, Sheet
from annotation.studies.population import metadata_in
from pipeline.models import Corpus


def covariate_sheets(corpus: Corpus, spool: Path) -> list[Sheet]:
    """One, or none. The first column names the paper. They are read once, and wait on disk."""
    corpus.refresh_from_db()
    metadata = [name for name in metadata_in(corpus) if name not in corpus.covariates]
    if not (names := [*corpus.covariates, *metadata]):
        return []
    papers, size = corpus.papers.order_by("pk").values_list("name", "covariates", *metadata), 0
    with spool.open("wb") as file:
        for name, own, *known in papers.iterator():
            cells = [*map((own or {}).get, corpus.covariates), *known]
            row = [name, *(None if cell in (None, "") else str(cell) for cell in cells)]
            file.write(orjson.dumps(row) + b"\n")
            size += 1

    def rows() -> Iterator[Row]:
        with spool.open("rb") as lines:
            yield from map(orjson.loads, lines)

    key = "nlpgen_paper" if "paper" in names else "paper"
    return [Sheet(COVARIATES, dict.fromkeys([key, *names], str), size, rows)]
