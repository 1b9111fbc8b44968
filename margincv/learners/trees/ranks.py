"""A table's columns as ranks, found once for all training sets.

A tree depends only on the order of its own training values, and puts each threshold midway between two of them.
So held-out rows, though ranked with the rest, have no effect on it. Scaling would change nothing, and is skipped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.learners.separate import Fit, within
from margincv.learners.trees.nodes import COLUMN, HIGH, LOW, Tree, add_up
from margincv.measures.fits import FitFacts


class Ensemble(NamedTuple):
    """The score is the sum of the trees' values over `total`, which is at least the sum of their largest sizes.

    `training_sums` are the training rows' sums, if growing the trees gave them.
    """

    trees: Sequence[Tree]
    total: float
    training_sums: Floats | None = None


class RankedTable:
    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.ranks = np.empty(matrix.shape[::-1], np.int32)
        self.values: list[Floats] = []
        for column, ranks in zip(matrix.T, self.ranks, strict=True):
            values, ranks[:] = np.unique(column, return_inverse=True)
            self.values.append(values)
        self.incomplete = [column for column, values in enumerate(self.values) if np.isnan(values[-1])]


class TrainingSet:
    """The ranks of some rows, with missing values at their mean, in those columns that vary among them."""

    def __init__(self, table: RankedTable, y: Floats, rows: Indices) -> None:
        self.y = y[rows]
        self._matrix = table.matrix
        self._rows = rows
        ranks = table.ranks.take(rows, axis=1)
        values = list(table.values)
        for column in table.incomplete:
            cells = table.matrix[rows, column]
            values[column], ranks[column] = np.unique(_imputed(cells, cells), return_inverse=True)
        self._columns = np.flatnonzero(ranks.min(axis=1) < ranks.max(axis=1))
        self.ranks = ranks if len(self._columns) == len(ranks) else ranks[self._columns]
        self.span = max(map(len, values))
        self._values = values

    def vote(self, ensemble: Ensemble, limit: float | None) -> Fit:
        """The decision value is the score times `limit`, or with no limit the trees' sum itself."""
        trees, total, training_sums = ensemble
        sizes = np.array([len(tree.nodes) for tree in trees])
        roots = sizes.cumsum() - sizes
        nodes, values = (np.concatenate(parts) for parts in zip(*trees, strict=True))
        if len(self._columns):
            nodes[:, COLUMN] = self._columns[nodes[:, COLUMN]]
        thresholds = self._thresholds(nodes)
        # Named here, so that the fit does not keep the ranks alive.
        matrix = self._matrix
        rows = self._rows

        def decision(sums: Floats) -> Floats:
            return sums if limit is None else limit * within(total)(sums)

        def decide(points: Floats) -> Floats:
            if np.isnan(points.sum()):
                points = points.copy()
                for column in np.flatnonzero(np.isnan(points).any(axis=0)):
                    points[:, column] = _imputed(points[:, column], matrix[rows, column])
            return decision(add_up(np.require(points, requirements=["C", "W"]), roots, nodes, thresholds, values))

        table = None
        if training_sums is not None:
            table = np.full(len(matrix), np.nan)
            table[rows] = decision(training_sums)
        return Fit(decide, within(limit or total), FitFacts(leaves=int(sizes.max() + 1) // 2), table)

    def _thresholds(self, nodes: Indices) -> Floats:
        starts = np.cumsum([0, *map(len, self._values)])[nodes[:, COLUMN]]
        values = np.concatenate(self._values)
        low, high = values[starts + nodes[:, LOW]], values[starts + nodes[:, HIGH]]
        middle = (low + high) / 2
        # Between adjacent floats the middle may round up.
        return np.asarray(np.where(middle < high, middle, low))


def _imputed(cells: Floats, training: Floats) -> Floats:
    known = training[~np.isnan(training)]
    return np.where(np.isnan(cells), known.mean() if len(known) else 0.0, cells)
