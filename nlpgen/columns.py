"""A DataFrame's columns as the arrays that the statistics take."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.stats.estimates.labels import MISSING, Column, Labels, spelling
from nlpgen_site.errors import Refusal

MOST_ANSWERS = 60


def series(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    count = sum(heading == name for heading in frame.columns)
    if count != 1:
        known = ", ".join(map(str, frame.columns[:30]))
        raise Refusal(f"The frame has {count or 'no'} columns called “{name}”. It has: {known}.")
    if not len(frame):
        raise Refusal("The frame has no rows.")
    return frame[name]


def column(frame: pd.DataFrame, name: Hashable) -> Column:
    """Blank text is missing. A categorical column keeps the order of its categories."""
    values = series(frame, name)
    try:
        codes, found = pd.factorize(values, sort=True)
    except TypeError:
        raise Refusal(f"“{name}” holds lists, or values of kinds that do not mix.") from None
    levels = found.tolist()
    blank = [code for code, level in enumerate(levels) if spelling(level) == ""]
    codes = np.where(np.isin(codes, blank), MISSING, codes)
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    is_numeric = not is_category and all(isinstance(level, int | float) for level in levels)
    if is_numeric and not np.isfinite(np.array(levels, float)).all():
        raise Refusal(f"“{name}” holds an infinite value.")
    return Column(str(name), levels, codes, is_numeric)


def numbers(frame: pd.DataFrame, name: Hashable) -> NDArray:
    found = column(frame, name)
    if not found.is_numeric:
        raise Refusal(f"“{name}” must hold numbers.")
    return found.numbers


def answers(frame: pd.DataFrame, *names: Hashable) -> tuple[list[Any], list[NDArray]]:
    """The answers that the columns use, as first spelt, and each column's places among them."""
    known: dict[str, tuple[int, Any]] = {}
    codes = []
    for name in names:
        found = column(frame, name)
        places = np.full(len(found.levels) + 1, MISSING)
        for code in np.unique(found.codes[found.codes != MISSING]).tolist():
            level = found.levels[code]
            places[code] = known.setdefault(spelling(level), (len(known), level))[0]
        if len(known) > MOST_ANSWERS:
            raise Refusal(f"“{name}” has over {MOST_ANSWERS} different labels.")
        codes.append(places[found.codes])
    return [level for _, level in known.values()], codes


def labels(frame: pd.DataFrame, model: Hashable, human: Hashable, stratum: Hashable) -> Labels:
    found, (said, people) = answers(frame, model, human)
    count = int(said.max()) + 1
    if not count:
        raise Refusal(f"“{model}” is empty.")
    if (people == MISSING).all():
        raise Refusal(f"“{human}” is empty: nobody has judged a row.")
    if (people[people != MISSING] >= count).all() and len(found) > 2:
        ours, theirs = (", ".join(map(repr, part[:5])) for part in (found[:count], found[count:]))
        raise Refusal(
            f"“{model}” ({ours}) and “{human}” ({theirs}) share no label. "
            "Spell them alike, for example with Series.map."
        )
    if stratum is None:
        return Labels(found, said, people)
    parts = column(frame, stratum).codes
    if missing := int((parts == MISSING).sum()):
        raise Refusal(f"“{stratum}” is empty in {missing:,} rows. Every row needs its stratum.")
    return Labels(found, said, people, parts if parts.min() < parts.max() else None)
