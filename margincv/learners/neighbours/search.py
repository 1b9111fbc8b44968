"""Finds the nearest rows to any points: by a k-d tree if there are few columns, else by matrix products."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Flags, Floats, Indices
from margincv.learners.neighbours import loops
from margincv.runtime import progress

_CELLS_AT_ONCE = 1 << 18
_NEIGHBOURS_AT_ONCE = 1 << 15
_LEAST_POINTS = 256


class Nearest(NamedTuple):
    """For each point, k squared distances and the places of their rows, in no particular order."""

    squares: Floats
    places: Indices

    @classmethod
    def unknown(cls, points: int, k: int) -> "Nearest":
        return cls(np.full((points, k), np.inf), np.full((points, k), np.iinfo(np.intp).max))


def blocks(points: int, k: int) -> Iterator[slice]:
    """Runs of points, few enough to bound memory and to let a user stop the work."""
    step = max(_LEAST_POINTS, _NEIGHBOURS_AT_ONCE // k)
    for start in range(0, max(points, 1), step):
        progress.report(0)
        yield slice(start, start + step)


def index(rows: Floats) -> "TreeSearch | ProductSearch":
    # A k-d tree pays only once there are many rows for each corner of the space.
    return TreeSearch(rows) if len(rows) > max(1000, 20 * 3 ** rows.shape[1]) else ProductSearch(rows)


class TreeSearch:
    """SciPy's k-d tree proposes candidates. It breaks ties arbitrarily, so it must also return a row beyond them.

    The tree holds each distinct row once, or a table of many copies would make every tie a long one.
    """

    def __init__(self, rows: Floats) -> None:
        from scipy.spatial import KDTree

        # The sort is stable, so a row's copies stay in the table's order.
        self._order = np.lexsort(rows.T)
        ordered = rows[self._order]
        differs = (ordered[1:] != ordered[:-1]).any(axis=1)
        self._starts = np.flatnonzero(np.concatenate([[True], differs, [True]]))
        self._distinct = ordered[self._starts[:-1]]
        self._tree = KDTree(self._distinct, leafsize=32, balanced_tree=False)

    def tour(self) -> Indices:
        """The rows, with near ones together. Searching for them in this order keeps the tree's nodes in the cache."""
        leaf_places = np.argsort(self._tree.indices)
        return self._order[np.argsort(np.repeat(leaf_places, np.diff(self._starts)), kind="stable")]

    def nearest(self, points: Floats, k: int) -> Nearest:
        found = Nearest.unknown(len(points), k)
        pending = np.arange(len(points))
        count = k + 1
        while len(pending):
            settled = np.empty(len(pending), np.bool_)
            step = max(1, _CELLS_AT_ONCE // count)
            for start in range(0, len(pending), step):
                part = pending[start : start + step]
                nearest, settled[start : start + step] = self._search(points[part], k, count)
                found.squares[part], found.places[part] = nearest
            pending = pending[~settled]
            count *= 2
        return found

    def _search(self, points: Floats, k: int, count: int) -> tuple[Nearest, Flags]:
        """The k nearest among `count` candidates, and whether every other row is surely farther."""
        count = min(count, len(self._distinct))
        distances, candidates = (np.reshape(array, (-1, count)) for array in self._tree.query(points, count))
        found = Nearest.unknown(len(points), k)
        loops.search_candidates(points, self._distinct, candidates, self._order, self._starts, *found)
        beyond_ties = distances[:, -1] * loops.ROUNDED_DOWN > np.sqrt(found.squares[:, 0])
        return found, beyond_ties | (count == len(self._distinct))


class ProductSearch:
    """‖a − b‖² = ‖a‖² + ‖b‖² − 2a·b, as one matrix product in single precision, rules out most rows."""

    def __init__(self, rows: Floats) -> None:
        self._rows = rows
        self._origin = rows.mean(axis=0)
        self._unit = max(float(np.ptp(rows)), 1e-100)
        # Each row b becomes (−2b, ‖b‖²), to be multiplied by a point's (a, 1).
        self._factors, lengths = loops.single_precision(rows, self._origin, self._unit)
        self._factors *= -2
        self._factors[:, -1] = lengths

    def tour(self) -> Indices:
        """Any order is as quick."""
        return np.arange(len(self._rows))

    def nearest(self, points: Floats, k: int) -> Nearest:
        found = Nearest.unknown(len(points), k)
        step = max(_LEAST_POINTS, _CELLS_AT_ONCE // len(self._rows))
        for start in range(0, len(points), step):
            part = slice(start, start + step)
            self._search(points[part], found.squares[part], found.places[part])
        return found

    def _search(self, points: Floats, squares: Floats, places: Indices) -> None:
        padded, lengths = loops.single_precision(points, self._origin, self._unit)
        step = _CELLS_AT_ONCE // len(points)
        for first in range(0, len(self._rows), step):
            products = padded @ self._factors[first : first + step].T
            loops.search_products(points, self._rows, first, products, lengths, self._unit**2, squares, places)
