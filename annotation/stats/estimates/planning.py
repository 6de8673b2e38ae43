"""The efficient design: its bands of confidence, and how many items each cell should get."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from annotation.stats.figure import Z

MOST_BANDS = 4
FEWEST_A_CELL = 5
ASSUMED_ACCURACY = 0.85
NO_CONFIDENCE = MOST_BANDS
"""The band of the rows that have none, beside rows that have."""


def cuts_for(confidence: NDArray, items: float) -> list[float]:
    """Where one answer's bands begin, as near its quantiles as equal values allow.

    `items` is the answer's part of the sample. A rare answer gets too few to be split.
    """
    values, counts = np.unique(confidence[~np.isnan(confidence)], return_counts=True)
    bands = int(min(MOST_BANDS, items // FEWEST_A_CELL))
    if len(values) <= bands or len(values) < 2:
        return values[1:].tolist()
    below = np.cumsum(counts)[:-1] / counts.sum()
    nearest = {int(np.abs(below - band / bands).argmin()) for band in range(1, bands)}
    return [float(values[place + 1]) for place in sorted(nearest)]


def bands_of(confidence: NDArray, cuts: list[float]) -> NDArray:
    if not cuts:
        return np.zeros(len(confidence), int)
    return np.where(np.isnan(confidence), NO_CONFIDENCE, np.searchsorted(cuts, confidence, "right"))


def band_in_words(cuts: Sequence[float], band: int) -> str:
    if band == NO_CONFIDENCE:
        return "no confidence"
    if band in (0, len(cuts)):
        return f"confidence {cuts[-1]:g} or more" if band else f"confidence under {cuts[0]:g}"
    return f"confidence {cuts[band - 1]:g} to under {cuts[band]:g}"


def first_wave(sizes: NDArray, items: int) -> NDArray:
    """In proportion to the cells' sizes, and five a cell at least where there are that many."""
    floor = np.minimum(sizes, min(FEWEST_A_CELL, items // len(sizes)))
    return floor + added(sizes, floor, np.ones(len(sizes)), items - int(floor.sum()))


def added(sizes: NDArray, drawn: NDArray, variances: NDArray, items: int) -> NDArray:
    """How many of `items` each cell gets."""
    places = list(islice(order(sizes, drawn, variances, sizes - drawn), items))
    return np.bincount(np.array(places, int), minlength=len(sizes))


def order(sizes: NDArray, drawn: NDArray, variances: NDArray, free: NDArray) -> Iterator[int]:
    """The cell of each next item: where it cuts the variance most. Thin cells come first."""
    worth, n = (sizes.astype(float) ** 2 * variances).tolist(), drawn.tolist()
    size = (drawn + free).tolist()

    def entry(place: int) -> tuple[float, float, int]:
        return min(n[place], 2), -worth[place] / (n[place] + 0.5) ** 2, place

    waiting = [entry(place) for place in range(len(size)) if n[place] < size[place]]
    heapq.heapify(waiting)
    while waiting:
        place = heapq.heappop(waiting)[-1]
        yield place
        n[place] += 1
        if n[place] < size[place]:
            heapq.heappush(waiting, entry(place))


def padded_shares(counts: NDArray) -> NDArray:
    """From how often people gave each answer (columns) in each cell (rows)."""
    padding = 2 / len(counts)
    return (counts + padding) / (counts.sum(axis=1, keepdims=True) + 2 * padding)


def margin(sizes: NDArray, judged: NDArray, shares: NDArray) -> float:
    """To expect for the answer with the widest interval, with `judged` items in each cell."""
    part = (sizes / sizes.sum()) ** 2 * (1 - judged / sizes) / (judged + 4 / len(sizes))
    return float(Z * np.sqrt(np.max(part @ (shares * (1 - shares)))))


def margins_before(
    cells: Sequence[tuple[object, int, float]], answers: Sequence[object]
) -> tuple[float, float]:
    """Before anyone has judged: if the model is right `ASSUMED_ACCURACY` of the time, and at
    worst. Each cell is the model's answer, its size, and its items."""
    sizes, drawn = np.array([cell[1:] for cell in cells], float).T
    is_right = np.array([[own == answer for answer in answers] for own, _, _ in cells])
    shares = np.where(is_right, ASSUMED_ACCURACY, (1 - ASSUMED_ACCURACY) / (len(answers) - 1))
    worst = margin(sizes, drawn, np.full(shares.shape, 0.5))
    return margin(sizes, drawn, shares) if is_right.any() else worst, worst


def growth(sizes: NDArray, drawn: NDArray, counts: NDArray, items: int) -> NDArray:
    return added(sizes, drawn, expected_variances(counts), items)


def expected_variances(counts: NDArray) -> NDArray:
    """Padded more than for an interval. Else a cell that was lucky so far would get no more
    items, and keep its luck."""
    shares = (counts + 2) / (counts.sum(axis=1, keepdims=True) + 4)
    return (shares * (1 - shares)).sum(axis=1)
