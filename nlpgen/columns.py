"""A DataFrame's columns as the arrays that the statistics take."""

import warnings
from collections.abc import Hashable, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.stats.estimates.labels import MISSING, Column, Labels, spelling
from nlpgen_site.errors import Refusal
from nlpgen_site.opposites import affirming

MOST_ANSWERS = 60
_YES_NO = {"1": True, "yes": True, "0": False, "no": False}


def series(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    count = sum(heading == name for heading in frame.columns)
    if count != 1:
        known = ", ".join(map(repr, frame.columns[:30]))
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
    is_dated = not is_category and levels[2:] and all(isinstance(level, date) for level in levels)
    return Column(str(name), levels, codes, is_numeric or bool(is_dated))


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
            level = _typed_like(found.levels[code], [first for _, first in known.values()])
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
        people = np.array([*range(count), *_matched(found, count, model, human), MISSING])[people]
        found = found[:count]
    elif found[count:] and (own := [a for n, a in enumerate(found[:count]) if n not in people]):
        warnings.warn(
            f"Only “{model}” has {_some(own)}, and only “{human}” has {_some(found[count:])}. "
            "If any mean the same, spell them alike.",
            stacklevel=3,
        )
    if stratum is None:
        return Labels(found, said, people)
    parts = column(frame, stratum).codes
    if missing := int((parts == MISSING).sum()):
        raise Refusal(f"“{stratum}” is empty in {missing:,} rows. Every row needs its stratum.")
    return Labels(found, said, people, parts if parts.min() < parts.max() else None)


def _typed_like(level: Any, known: Sequence[Any]) -> Any:
    """pandas turns whole numbers into floats wherever a column has gaps."""
    if isinstance(level, float) and level.is_integer() and known:
        if level in (0, 1) and isinstance(known[0], bool):
            return bool(level)
        if isinstance(known[0], int):
            return int(level)
    return level


def _matched(found: Sequence[Any], count: int, model: Hashable, human: Hashable) -> list[int]:
    """The model's answer for each of people's, where one column is a yes or no for the other."""
    ours, theirs = found[:count], found[count:]
    poles, other_poles = _poles(ours), _poles(theirs)
    is_coded = spelling(ours[0]) in _YES_NO or spelling(theirs[0]) in _YES_NO
    if not (is_coded and other_poles and sorted(poles) == [False, True]):
        raise Refusal(
            f"“{model}” ({_some(ours)}) and “{human}” ({_some(theirs)}) share no label. "
            "Spell them alike, for example with Series.map."
        )
    places = [poles.index(pole) for pole in other_poles]
    read = (f"{label!r} as {ours[place]!r}" for label, place in zip(theirs, places, strict=True))
    warnings.warn(f"In “{human}”, read {' and '.join(read)}.", stacklevel=4)
    return places


def _poles(labels: Sequence[Any]) -> list[bool]:
    if all(spelling(label) in _YES_NO for label in labels):
        return [_YES_NO[spelling(label)] for label in labels]
    keys = ["".join(filter(str.isalpha, spelling(label))) for label in labels]
    return [key == yes for key in keys] if (yes := affirming(keys)) else []


def _some(labels: Sequence[Any]) -> str:
    return ", ".join(map(repr, labels[:5]))
