"""Draws rows by the model's answer and its confidence."""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.planning import bands_of, cuts_for, first_wave
from annotation.stats.weights import FEWEST_ITEMS
from nlpgen_site.errors import Refusal

DESIGNS = ("efficient", "balanced", "random")


@dataclass(frozen=True)
class DrawnCell:
    answer: int
    band: int
    cuts: list[float]
    """Where its answer's bands begin."""
    rows: NDArray
    drawn: list[int]


def draw_cells(
    model: NDArray, confidence: NDArray | None, size: int, design: str, chance: random.Random
) -> list[DrawnCell]:
    """`model` numbers each row's answer. A corpus smaller than `size` is taken whole."""
    if design not in DESIGNS:
        raise Refusal(f"The design is one of {', '.join(DESIGNS)}, not “{design}”.")
    cells = []
    model = np.zeros_like(model) if design == "random" else model
    for answer in np.unique(model).tolist():
        rows = np.flatnonzero(model == answer)
        own = confidence[rows] if confidence is not None else np.zeros(len(rows))
        cuts = cuts_for(own, size * len(rows) / len(model)) if design == "efficient" else []
        bands = bands_of(own, cuts)
        cells += [(answer, band, cuts, rows[bands == band]) for band in np.unique(bands).tolist()]
    sizes = np.array([len(rows) for *_, rows in cells])
    if size < (least := np.minimum(sizes, FEWEST_ITEMS).sum()):
        raise Refusal(f"A size of {size} is too small: this design needs {least} items or more.")
    wanted = (
        np.minimum(sizes, size // len(cells)) if design == "balanced" else first_wave(sizes, size)
    )
    return [
        DrawnCell(answer, band, cuts, rows, rows[chance.sample(range(len(rows)), count)].tolist())
        for (answer, band, cuts, rows), count in zip(cells, wanted.tolist(), strict=True)
    ]
