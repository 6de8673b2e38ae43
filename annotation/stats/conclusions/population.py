"""A run's complete sentences as arrays, whether read from a database or an export."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.labels import MISSING, Column
from annotation.stats.estimates.planning import bands_of
from annotation.stats.tables import SentenceKey, StudyTables
from pipeline.schemes.module import Module
from pipeline.schemes.scheme import Scheme
from pipeline.schemes.signature import decode, mark

PAPER, SECTION = "paper", "section"
METADATA = ("venue", "year", "track", "citations")
NO_NUMBER = frozenset({"", "na", "n/a", "nan", "null", "none", "-", "."})
# A leading zero marks a code, such as a postcode.
_NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Population:
    signatures: Column
    papers: NDArray
    """A number for each row's."""
    rows: Mapping[SentenceKey, int]
    """Where the study's own sentences are."""
    confidence: Callable[[str], NDArray]
    """For a module. NaN where there is none."""
    covariates: Sequence[str]
    """The names that `columns` takes."""
    columns: Callable[[Sequence[str]], list[Column]]
    cluster: str = ""
    """The default: the covariate that the PI named as such, or `PAPER`."""

    def answers(self, scheme: Scheme, module: Module) -> NDArray:
        """The place of the model's answer among the module's, or `MISSING`."""
        at = scheme.module_names.index(module.name)
        places = {mark(module, value): place for place, value in enumerate(module.values)}
        return self._spread([places.get(marks[at]) for marks in self.signatures.levels])

    def final_labels(self, scheme: Scheme) -> NDArray:
        said = (scheme.label(decode(scheme, marks)) for marks in self.signatures.levels)
        return self._spread([scheme.label_names.index(label) if label else None for label in said])

    def bands(self, tables: StudyTables, module: Module) -> NDArray:
        """Each row's band of confidence, by the cuts that the draw made."""
        cuts = {s.answer: s.cuts for s in tables.strata if s.module == module.name and s.cuts}
        bands = np.zeros(len(self.papers), int)
        if cuts:
            said, confidence = self.answers(tables.scheme, module), self.confidence(module.name)
        for answer, own in cuts.items():
            rows = said == module.values.index(answer)
            bands[rows] = bands_of(confidence[rows], list(own))
        return bands

    def _spread(self, places: list[int | None]) -> NDArray:
        return np.array([MISSING if p is None else p for p in places], int)[self.signatures.codes]


def banded_modules(tables: StudyTables) -> list[str]:
    return list(dict.fromkeys(stratum.module for stratum in tables.strata if stratum.cuts))


def with_bands(tables: StudyTables, population: Population) -> StudyTables:
    """Gives each item its band, and counts the corpus's sentences in each."""
    counts, bands = {}, {}
    for module in map(tables.scheme.module, banded_modules(tables)):
        said = population.answers(tables.scheme, module)
        own = bands[module.name] = population.bands(tables, module)
        counts[module.name] = Counter(
            {
                (answer, band): size
                for place, answer in enumerate(module.values)
                for band, size in enumerate(np.bincount(own[said == place]).tolist())
                if size
            }
        )
    items = [
        replace(item, band=int(bands[item.module][population.rows[item.sentence]]))
        if item.module in bands and item.sentence in population.rows
        else item
        for item in tables.items
    ]
    return replace(tables, items=items, band_counts=counts)


def column_of(name: str, texts: Sequence[str], codes: NDArray) -> Column:
    """From each row's place among `texts`. It is numeric if they are all numbers or all dates,
    apart from those that stand for none."""
    used = np.flatnonzero(np.bincount(codes + 1, minlength=len(texts) + 1)[1:])
    given = [texts[place].strip() for place in used.tolist()]
    values: list = []
    for text in given:
        if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
            values.append(int(number) if number.is_integer() else number)
        elif text.casefold() in NO_NUMBER:
            values.append(None)
        else:
            break
    # Beyond this a float loses digits, which would merge two ids.
    is_numeric = len(values) == len(given) and sum(v is not None for v in values) > 0
    is_numeric = is_numeric and all(abs(v or 0) < 2**53 for v in values)
    if not is_numeric:
        dates = _dates(given)
        is_numeric, values = bool(dates), dates or [text or None for text in given]
    levels = sorted(set(values) - {None})
    known = {level: code for code, level in enumerate(levels)}
    places = np.full(len(texts) + 1, MISSING, np.int32)
    places[used] = [known.get(value, MISSING) for value in values]
    return Column(name, levels, places[codes], is_numeric)


def _dates(texts: Sequence[str]) -> list[str | None]:
    """Empty unless they are ISO dates. Two of them are better taken as groups."""
    dates = [None if text.casefold() in NO_NUMBER else text for text in texts]
    known = set(filter(None, dates))
    try:
        is_dated = all(text[4:5] == "-" and datetime.fromisoformat(text) for text in known)
    except ValueError:
        return []
    return dates if is_dated and len(known) > 2 else []


def encoded(values: Sequence[object]) -> tuple[list[str], NDArray]:
    """The different values as text, and each one's place among them."""
    known = {value: code for code, value in enumerate(dict.fromkeys(values))}
    codes = np.fromiter(map(known.__getitem__, values), np.int32, len(values))
    return ["" if value is None else str(value) for value in known], codes
