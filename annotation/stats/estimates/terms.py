"""A regression's predictors as a design matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.labels import MISSING, Column
from nlpgen_site.errors import Refusal

INTERCEPT = "Intercept"
MOST_TERMS = 60
WIDEST = 1e100


@dataclass(frozen=True)
class Terms:
    names: list[str]
    rows: NDArray
    """The corpus's rows that have every predictor."""
    matrix: NDArray
    """Standardised, since a year beside a 0/1 column would lose most of the digits."""
    to_units: NDArray
    """Turns the coefficients of `matrix` into those of the predictors as given."""
    sides: list[list[tuple[str, NDArray]]]
    """The sets of rows that each term compares, by name."""

    def take(self, places: NDArray) -> "Terms":
        return replace(self, rows=self.rows[places], matrix=self.matrix[places], sides=[])

    def only(self, kept: list[int]) -> "Terms":
        names, to_units = [self.names[place] for place in kept], self.to_units[np.ix_(kept, kept)]
        return Terms(names, self.rows, self.matrix[:, kept], to_units, [])

    def support(self, is_judged: NDArray) -> list[tuple[int, str]]:
        """For each term, how many judged items its smaller side has, and which side that is."""
        everything = [(int(is_judged.sum()), "")]
        return [
            min(everything + [(int(is_judged[rows].sum()), f" where {n}") for n, rows in sides])
            for sides in self.sides
        ]


def terms_of(predictors: Sequence[Column]) -> Terms:
    """A categorical predictor's first value is the reference for its others."""
    if not predictors:
        raise Refusal("Name at least one predictor.")
    rows = np.flatnonzero(np.all([column.codes != MISSING for column in predictors], axis=0))
    if not len(rows):
        raise Refusal(f"No row has a value for {' and '.join(c.name for c in predictors)}.")
    names, columns = [INTERCEPT], [np.ones(len(rows), bool)]
    sides: list[list[tuple[str, NDArray]]] = [[]]
    for column in (predictor.take(rows) for predictor in predictors):
        counts = np.bincount(column.codes)
        present = np.flatnonzero(counts).tolist()
        if len(present) < 2:
            raise Refusal(f"{column.name} is the same in every row, so it can predict nothing.")
        if len(names) + (1 if column.is_numeric else len(present) - 1) > MOST_TERMS:
            raise Refusal(
                f"{column.name} has {len(present):,} different values, and a regression has at "
                f"most {MOST_TERMS} terms."
            )
        if column.is_numeric:
            names.append(column.name)
            columns.append(column.numbers)
            usual = int(counts.argmax())
            other = (f"{column.name} is not {column.levels[usual]}", column.codes != usual)
            sides.append([other, *([_side(column, usual)] if len(present) == 2 else [])])
            continue
        reference = _side(column, present[0])
        sides[0].append(reference)
        for code in present[1:]:
            names.append(f"{column.name}[{column.levels[code]}]")
            sides.append([_side(column, code), reference])
            columns.append(sides[-1][0][1])
    matrix, to_units = np.ones((len(rows), len(names)), order="F"), np.eye(len(names))
    for place, values in enumerate(columns[1:], 1):
        if not 1 / WIDEST < np.ptp(values.astype(float)) < WIDEST:
            raise Refusal(f"The values of {names[place]} are too small or too large. Rescale them.")
        mean, deviation = values.mean(), values.std()
        matrix[:, place] = (values - mean) / deviation
        to_units[0, place], to_units[place, place] = -mean / deviation, 1 / deviation
    _refuse_if_redundant(names, matrix)
    return Terms(names, rows, matrix, to_units, sides)


def _side(column: Column, code: int) -> tuple[str, NDArray]:
    return f"{column.name} is {column.levels[code]}", column.codes == code


def _refuse_if_redundant(names: list[str], matrix: NDArray) -> None:
    products = matrix.T @ matrix / len(matrix)
    for count in range(2, len(names) + 1):
        if np.linalg.eigvalsh(products[:count, :count])[0] < 1e-9:
            raise Refusal(f"{names[count - 1]} follows from the other predictors. Leave one out.")
