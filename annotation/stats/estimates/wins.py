"""Each system's win rate, from pairs of their answers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimates.correction import Correction, Estimate, too_few
from annotation.stats.estimates.labels import MISSING, Column, Labels
from annotation.stats.figure import Figure, holding, undefined, wilson
from nlpgen_site.errors import Refusal

SEPARATORS = (" vs. ", " vs ", "|", ";", ",", "_", "/")
MOST_SYSTEMS = 200


def sides_of(columns: Sequence[Column]) -> tuple[list[str], NDArray, NDArray]:
    """The systems, and each row's first and second. One column may hold both, as in `a_b`."""
    if len(columns) == 1:
        texts = [str(level) for level in columns[0].levels]
        mark = next((m for m in SEPARATORS if all(text.count(m) == 1 for text in texts)), "")
        if not mark:
            raise Refusal(
                f"{columns[0].name} does not name two systems in every row, as “a vs b” or “a_b” "
                "would. Name one column for each side."
            )
        names = [[text.split(mark)[side].strip() for text in texts] for side in (0, 1)]
    else:
        names = [[str(level) for level in column.levels] for column in columns]
    systems = sorted({*names[0], *names[1]})
    if len(systems) > MOST_SYSTEMS:
        raise Refusal(f"That names {len(systems):,} systems, and the most is {MOST_SYSTEMS}.")
    first, second = (
        np.array([*map(systems.index, own), MISSING])[column.codes]
        for own, column in zip(names, (columns[0], columns[-1]), strict=True)
    )
    return systems, first, second


def win_rates(
    labels: Labels, outcome: NDArray, columns: Sequence[Column]
) -> list[tuple[Any, Estimate]]:
    """`outcome` is what each answer is worth to the first side: 1, 0, or a half for a tie."""
    systems, first, second = sides_of(columns)
    is_pair = (first != second) & (first != MISSING) & (second != MISSING)
    correction, found = Correction(labels, outcome), []
    for code, system in enumerate(systems):
        if len(rows := np.flatnonzero(is_pair & ((first == code) | (second == code)))):
            found.append((system, _rate(correction, rows, np.where(first[rows] == code, 1, -1))))
    return found


def _rate(correction: Correction, rows: NDArray, sign: NDArray) -> Estimate:
    labels = correction.labels

    def won(values: NDArray) -> NDArray:
        return 0.5 + sign * (values[rows] - 0.5)

    model = float(won(correction.outcome[labels.model]).mean())
    weight = labels.plain_weight[rows]
    n = int(np.count_nonzero(weight))
    if n == len(rows):
        value = float(won(correction.observed).mean())
        return Estimate(model, exact := Figure(value, n, (value, value)), exact)
    if reason := too_few(n, " for this system") or labels.weights.why_undefined:
        return Estimate(model, undefined(reason, n), undefined(reason, n))
    seen = float(np.average(won(correction.observed), weights=weight))
    size = weight.sum() ** 2 / (weight**2).sum() / (1 - n / len(rows))
    # Ties vary less than wins and losses, and so count as more items.
    spread = np.average((won(correction.observed) - seen) ** 2, weights=weight)
    size *= seen * (1 - seen) / spread if spread > 1e-12 else 1
    value = float(np.clip(won(correction.corrected).mean(), 0, 1))
    below, above = correction.reach(rows, sign / len(rows))
    ends = holding(value, value - below, value + above) if math.isfinite(below) else (0.0, 1.0)
    return Estimate(model, Figure(seen, n, wilson(seen, size)), Figure(value, n, ends))
