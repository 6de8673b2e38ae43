"""Nearest centroids, by Euclidean distance."""

from collections.abc import Sequence

import numpy as np


def nearest_tracks(known: np.ndarray, tracks: Sequence[str], others: np.ndarray) -> list[str]:
    """`tracks` are those of the `known` vectors. A tie goes to the first name in the alphabet."""
    names, _, distances = _distances(known, tracks, others)
    return [names[place] for place in distances.argmin(axis=1)]


def left_out_tracks(known: np.ndarray, tracks: Sequence[str]) -> list[str]:
    """What each known paper would be given, were it left out of its own track's centroid."""
    names, own, distances = _distances(known, tracks, known)
    sizes = np.bincount(own)[own]
    # Without the paper, a centroid of n lies n / (n − 1) times as far; a track of one is gone.
    places = np.arange(len(own))
    without = distances[places, own] * sizes / np.maximum(sizes - 1, 1)
    distances[places, own] = np.where(sizes > 1, without, np.inf)
    return [names[place] for place in distances.argmin(axis=1)]


def _distances(
    known: np.ndarray, tracks: Sequence[str], others: np.ndarray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    names, own = np.unique(tracks, return_inverse=True)
    centroids = (known[own == place].mean(axis=0) for place in range(len(names)))
    distances = np.column_stack([np.linalg.norm(others - c, axis=1) for c in centroids])
    return names.tolist(), own, distances
