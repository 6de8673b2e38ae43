"""Reads a run's complete sentences and their covariates as arrays. Slow to import."""

import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache as once
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from django.core.cache import cache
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

SECONDS_KEPT = 7 * 24 * 3600
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class _Rows:
    sentences: NDArray
    """Their ids, in order."""
    papers: NDArray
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
            fields = ("sentence__paper__name", "sentence__index", "sentence_id")
            ids = [pk for *_, pk in sorted(completed(self.run).values_list(*fields).order_by())]
            found = np.zeros(len(self._rows.sentences) + 1, int)
            found[self.places(ids)] = np.arange(len(ids))
            return found[:-1]

        return self._kept("rank", (), read)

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
        key = f"columns:{self.run.pk}:{hashlib.sha256(what.encode()).hexdigest()}"
        kept_for, kept = cache.get(key, (None, None))
        if kept_for != (self._version, version):
            kept = read()
            cache.set(key, ((self._version, version), kept), SECONDS_KEPT)
        return kept

    def _read_rows(self) -> _Rows:
        fields = ("sentence_id", "sentence__paper_id", "signature", "sentence__section")
        found = list(completed(self.run).values_list(*fields).order_by())
        ids, papers, marks, sections = ([row[place] for row in found] for place in range(4))
        order = np.argsort(ids)
        signatures, codes = encoded(marks)
        return _Rows(
            np.array(ids, int)[order],
            np.array(papers, int)[order],
            Column("signature", signatures, codes[order]),
            column_of(SECTION, *encoded(sections)).take(order),
        )

    def _confidence(self, module: str) -> NDArray:
        def read() -> NDArray:
            found = np.full(len(self._rows.sentences) + 1, usual_confidence(self.run), float)
            stored = completed(self.run).filter(confidence__isnull=False)
            for ids, texts in _chunks(stored, "sentence_id", "confidence"):
                given = [orjson.loads(text).get(module, found[-1]) for text in texts]
                rows = self.places(ids)
                found[rows[rows != MISSING]] = np.array(given, float)[rows != MISSING]
            return found[:-1]

        return self._kept(f"confidence {module}", (), read)

    def _read_metadata(self, name: str) -> Column:
        found = list(self.run.corpus.papers.order_by("pk").values_list("pk", name))
        return self._of_papers(name, [pk for pk, _ in found], *encoded([v for _, v in found]))

    def _read_covariates(self, names: Sequence[str]) -> dict[str, Column]:
        import pyarrow as pa
        from pyarrow import json

        schema = pa.schema([(name, pa.string()) for name in dict.fromkeys(names)])
        options = json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
        papers = self.run.corpus.papers.filter(covariates__isnull=False).order_by("pk")
        ids, tables = [], [schema.empty_table()]
        for own, texts in _chunks(papers, "pk", "covariates"):
            lines = "\n".join(texts).encode()
            whole = json.ReadOptions(block_size=len(lines) + 1)
            tables.append(json.read_json(io.BytesIO(lines), whole, options))
            ids += own
        table, found = pa.concat_tables(tables), {}
        for name in schema.names:
            coded = table[name].combine_chunks().fill_null("").dictionary_encode()
            texts, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy()
            found[name] = self._of_papers(name, ids, texts, codes)
        return found

    def _of_papers(self, name: str, ids: list[int], texts: list[str], codes: NDArray) -> Column:
        places = _places(np.array(ids, int), self._rows.papers)
        return column_of(name, texts, np.append(codes, MISSING)[places])


def usual_confidence(run: Run) -> float | None:
    """Of an answer that has none stored. A model's own has 0 stored only if its passes differed."""
    return 1.0 if run.engine == Run.Engine.LLM else None


def metadata_in(corpus: Corpus) -> list[str]:
    """The kinds of metadata that some paper has."""
    found = corpus.papers.aggregate(
        venue=Max("venue"), year=Count("year"), track=Max("track"), citations=Count("citations")
    )
    return [name for name in METADATA if found[name]]


def _chunks(rows: QuerySet[Any], key: str, json_field: str) -> Any:
    """The ids, and their JSON as text."""
    found = rows.values_list(key, Cast(json_field, TextField())).iterator(ROWS_AT_ONCE)
    for chunk in chunked(found, ROWS_AT_ONCE):
        yield [pk for pk, _ in chunk], [text for _, text in chunk]


def _places(known: NDArray, wanted: NDArray) -> NDArray:
    places = np.searchsorted(known, wanted)
    return np.where(np.append(known, MISSING)[places] == wanted, places, MISSING)
