"""Sampling and estimating on a DataFrame, with no home, database or server.

A figure that does not exist is NaN. Its row's `note` says why, and so does a warning.
"""

from __future__ import annotations

import random
import warnings
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from nlpgen_site.errors import Refusal

if TYPE_CHECKING:
    from pandas import DataFrame


def draw(
    frame: DataFrame,
    model: Hashable,
    size: int,
    confidence: Hashable = None,
    design: Literal["efficient", "balanced", "random"] = "efficient",
    seed: int = 42,
) -> DataFrame:
    """The frame with `stratum` and `sampled` added. Have people judge the sampled rows, and pass
    `stratum="stratum"` to the other functions."""
    import numpy as np

    from annotation.stats.estimates.drawing import draw_cells
    from nlpgen import columns

    answers, (said,) = columns.answers(frame, model)
    sure = None if confidence is None else columns.numbers(frame, confidence)
    stratum, sampled = np.empty(len(frame), object), np.zeros(len(frame), bool)
    for cell in draw_cells(said, sure, int(size), design, random.Random(int(seed))):
        name = [*answers, "no label"][cell.answer]
        stratum[cell.rows] = f"said {name}, band {cell.band + 1}" if cell.cuts else f"said {name}"
        sampled[cell.drawn] = True
    return frame.assign(stratum="all" if design == "random" else stratum, sampled=sampled)


def shares(
    frame: DataFrame,
    model: Hashable,
    human: Hashable,
    stratum: Hashable = None,
    by: Hashable = None,
) -> DataFrame:
    """Each answer's share as people would give it, in the whole frame or in each group."""
    from annotation.stats.estimates.results import share_rows
    from nlpgen import columns

    labels = columns.labels(frame, model, human, stratum)
    groups = None if by is None else columns.column(frame, by)
    found = as_frame(share_rows(labels, groups))
    if groups:
        _warn_of_missing(int((groups.codes < 0).sum()), str(by))
        found["group"] = found["group"].astype(frame[by].dtype)
    return found


def scores(
    frame: DataFrame, model: Hashable, human: Hashable, stratum: Hashable = None
) -> DataFrame:
    """The model's precision, recall and F1 for each answer, in the whole frame."""
    from annotation.stats.estimates.results import score_rows
    from nlpgen import columns

    return as_frame(score_rows(columns.labels(frame, model, human, stratum)))


def regression(
    frame: DataFrame,
    model: Hashable,
    human: Hashable,
    answer: Any,
    predictors: Sequence[Hashable],
    family: Literal["logistic", "linear"] = "logistic",
    stratum: Hashable = None,
    cluster: Hashable = None,
) -> DataFrame:
    """Of whether people would give `answer`; or, linear and with None, of the labels as numbers."""
    from annotation.stats.estimates import regression as fitting
    from annotation.stats.estimates.results import coefficient_rows
    from nlpgen import columns

    if family not in ("logistic", "linear"):
        raise Refusal(f"The family is logistic or linear, not “{family}”.")
    if answer is None and family == "logistic":
        raise Refusal("A logistic regression needs an answer.")
    labels = columns.labels(frame, model, human, stratum)
    names = [predictors] if isinstance(predictors, str) else list(predictors)
    found = fitting.regression(
        labels,
        labels.scale() if answer is None else labels.indicator(answer),
        [columns.column(frame, name) for name in names],
        family == "logistic",
        None if cluster is None else columns.column(frame, cluster),
    )
    _warn_of_missing(len(frame) - found.rows, " or ".join(map(str, names)))
    return as_frame(coefficient_rows(found))


def as_frame(rows: list[dict[str, Any]]) -> DataFrame:
    import pandas as pd

    frame = pd.DataFrame(rows)
    figures = [name for name in frame if name not in ("group", "answer", "term", "note", "judged")]
    for note in dict.fromkeys(filter(None, (row["note"] for row in rows))):
        warnings.warn(note, stacklevel=3)
    return frame.astype(dict.fromkeys(figures, float))


def _warn_of_missing(rows: int, columns: str) -> None:
    if rows:
        warnings.warn(f"Rows that lack {columns} are left out: {rows:,}.", stacklevel=3)
