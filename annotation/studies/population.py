"""Reads a run's complete sentences and their covariates as arrays. Slow to import."""

import hashlib
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache as once
from functools import cached_property
from typing import Any

import numpy as np
from django.core.cache import caches
from django.db.models import Count, Max, QuerySet, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from annotation.stats.conclusions.population import (
    METADATA,
    PAPER,
    SECTION,
    Population,
    column_of,
    encoded,
)
from annotation.stats.estimates.labels import MISSING, Column
from annotation.stats.tables import SentenceKey
from nlpgen_site.chunks import chunked
from pipeline.models import Corpus, Run
from pipeline.runs.results import completed

SECONDS_KEPT = 30 * 24 * 3600
ROWS_AT_ONCE = 5_000
MOST_READ_AHEAD = 40


@dataclass(frozen=True)
class _Rows:
    sentences: NDArray
    """Their ids, in order."""
    papers: NDArray
    indexes: NDArray
    signatures: Column
    sections: Column


class RunColumns:
    """Each column is read once, and kept until the run or the corpus changes."""

    def __init__(self, run: Run) -> None:
        self.run = Run.objects.select_related("corpus").get(pk=run.pk)
        self._version = (self.run.token, self.run.created_at, self.run.revision)
        self._rows: _Rows = self._kept("rows", (), self._read_rows)
        self.confidence = once(self._confidence)

    def population(self, sentences: Mapping[SentenceKey, int]) -> Population:
        """`sentences` has the ids of those that a study holds."""
        found = zip(sentences, self.places(list(sentences.values())).tolist(), strict=True)
        return Population(
            signatures=self._rows.signatures,
            papers=self._rows.papers,
            rows={key: row for key, row in found if row != MISSING},
            confidence=self.confidence,
            covariates=self.covariates,
            columns=self.columns,
            cluster=self.usual_cluster,
        )

    @property
    def sentences(self) -> NDArray:
        return self._rows.sentences

    @cached_property
    def has_papers(self) -> bool:
        """Whether any rows share one."""
        return bool((np.diff(np.sort(self._rows.papers)) == 0).any())

    @property
    def usual_cluster(self) -> str:
        return self.run.corpus.cluster or (PAPER if self.has_papers else "")

    @property
    def covariates(self) -> list[str]:
        corpus = self.run.corpus
        known = self._kept("metadata", (corpus.revision,), lambda: metadata_in(corpus))
        section = [SECTION] if len(self._rows.sections.levels) > 1 else []
        return list(dict.fromkeys([*corpus.covariates, *section, *known]))

    def places(self, sentence_ids: Sequence[int]) -> NDArray:
        """Each one's row, or `MISSING`."""
        return _places(self._rows.sentences, np.array(sentence_ids, int))

    def rank(self) -> NDArray:
        """Each row's place by paper name and index, which is the same on any database."""

        def read() -> NDArray:
            # Sorted here, because databases collate names differently.
            by_name = np.array([pk for _, pk in sorted(papers.values_list("name", "pk"))], int)
            order = np.argsort(by_name)
            of_rows = np.append(order, [MISSING])[_places(by_name[order], self._rows.papers)]
            return np.argsort(np.lexsort((self._rows.indexes, of_rows))).astype(np.int32)

        papers = self.run.corpus.papers
        return self._kept("rank", (), read)

    def in_order(self) -> Iterator[tuple[int, int, str]]:
        """By paper name and index: each sentence's id, its paper's, and its signature."""
        rows, order = self._rows, np.argsort(self.rank())
        marks = np.array(rows.signatures.levels, object)[rows.signatures.codes]
        return zip(
            *(part[order].tolist() for part in (rows.sentences, rows.papers, marks)), strict=True
        )

    def read_ahead(self) -> None:
        """So that a study's first conclusion is as quick as its later ones."""
        self.rank()
        self.columns(self.covariates[:MOST_READ_AHEAD])

    def columns(self, names: Sequence[str]) -> list[Column]:
        corpus = self.run.corpus

        @once
        def read() -> dict[str, Column]:
            return self._read_covariates([name for name in names if name in corpus.covariates])

        def column(name: str) -> Column:
            if name in corpus.covariates:
                return self._kept(f"covariate {name}", (corpus.revision,), lambda: read()[name])
            if name == SECTION:
                return self._rows.sections
            return self._kept(name, (corpus.revision,), lambda: self._read_metadata(name))

        return [column(name) for name in names]

    def _kept(self, what: str, version: tuple[object, ...], read: Callable[[], Any]) -> Any:
        cache, key = caches["columns"], f"{self.run.pk}:{hashlib.sha256(what.encode()).hexdigest()}"
        kept_for, kept = cache.get(key, (None, None))
        if kept_for != (self._version, version):
            kept = read()
            cache.set(key, ((self._version, version), kept), SECONDS_KEPT)
        return kept

    def _read_rows(self) -> _Rows:
        fields = ("sentence_id", "sentence__paper_id", "sentence__index", "signature")
        found = completed(self.run).values_list(*fields, "sentence__section").order_by()
        parts: list[list[Any]] = [[], [], [], [], []]
        for chunk in _chunks(found):
            for part, values in zip(parts, chunk, strict=True):
                part += values
        ids, papers, indexes = (np.array(part, int) for part in parts[:3])
        order = np.argsort(ids)
        return _Rows(
            ids[order],
            papers[order],
            indexes[order].astype(np.int32),
            signatures=Column("signature", *encoded(parts[3])).take(order),
            sections=column_of(SECTION, *encoded(parts[4])).take(order),
        )

    def _confidence(self, module: str) -> NDArray:
        def read() -> NDArray:
            ids, table = _json_table(
                completed(self.run), "sentence_id", "confidence", [module], "float64"
            )
            given = np.append(table[module].to_numpy(), [np.nan])[
                _places(ids, self._rows.sentences)
            ]
            usual = usual_confidence(self.run)
            return given if usual is None else np.nan_to_num(given, nan=usual)

        return self._kept(f"confidence {module}", (), read)

    def _read_metadata(self, name: str) -> Column:
        found = dict(self.run.corpus.papers.order_by("pk").values_list("pk", name))
        texts, codes = encoded(list(found.values()))
        places = _places(np.array(list(found), int), self._rows.papers)
        return column_of(name, texts, np.append(codes, [MISSING])[places])

    def _read_covariates(self, names: Sequence[str]) -> dict[str, Column]:
        ids, table = _json_table(self.run.corpus.papers.all(), "pk", "covariates", names, "string")
        places, found = _places(ids, self._rows.papers), {}
        for name in names:
            coded = table[name].combine_chunks().fill_null("").dictionary_encode()
            codes = np.append(coded.indices.to_numpy(), [MISSING])[places]
            found[name] = column_of(name, coded.dictionary.to_pylist(), codes)
        return found


def usual_confidence(run: Run) -> float | None:
    """Of an answer that has none stored. A model's own has 0 stored only if its passes differed."""
    return 1.0 if run.engine == Run.Engine.LLM else None


def metadata_in(corpus: Corpus) -> list[str]:
    """The kinds of metadata that some paper has."""
    found = corpus.papers.aggregate(
        venue=Max("venue"), year=Count("year"), track=Max("track"), citations=Count("citations")
    )
    return [name for name in METADATA if found[name]]


def _json_table(
    rows: QuerySet[Any], key: str, field: str, names: Sequence[str], kind: str
) -> tuple[NDArray, Any]:
    """The rows' ids in order, and these keys of their JSON field as an Arrow table."""
    import pyarrow as pa
    from pyarrow import json

    schema = pa.schema([(name, kind) for name in dict.fromkeys(names)])
    options = json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    filled = rows.filter(**{f"{field}__isnull": False}).order_by(key)
    ids: list[int] = []
    tables = [schema.empty_table()]
    for own, texts in _chunks(filled.values_list(key, Cast(field, TextField()))):
        lines = "\n".join(texts).encode()
        whole = json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
        tables.append(json.read_json(io.BytesIO(lines), whole, options))
        ids += own
    return np.array(ids, int), pa.concat_tables(tables)


def _chunks(rows: QuerySet[Any]) -> Iterator[Iterator[tuple[Any, ...]]]:
    """Column by column. Keeping every row would set the garbage collector to work."""
    return (
        zip(*chunk, strict=True) for chunk in chunked(rows.iterator(ROWS_AT_ONCE), ROWS_AT_ONCE)
    )


def _places(known: NDArray, wanted: NDArray) -> NDArray:
    places = np.searchsorted(known, wanted)
    return np.where(np.append(known, [MISSING])[places] == wanted, places, MISSING)
