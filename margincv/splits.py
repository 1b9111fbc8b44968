"""Splits: plain index data, with no model in them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from margincv.arrays import Floats, Indices


class Split(NamedTuple):
    """`train` may repeat rows. None stands for every row not in `test`, which keeps leave-one-out small."""

    test: Indices
    train: Indices | None = None

    def training_rows(self, n: int) -> Indices:
        return np.delete(np.arange(n), self.test) if self.train is None else self.train


WHOLE = Split(np.empty(0, dtype=np.intp))


def training_weights(splits: Sequence[Split], n: int) -> Floats:
    """How many times each row (column) is in each training set (row)."""
    weights = np.ones((len(splits), n))
    for row, split in zip(weights, splits, strict=True):
        if split.train is None:
            row[split.test] = 0
        else:
            row[:] = np.bincount(split.train, minlength=n)
    return weights


def cut_folds(order: Indices, m: int, groups: Indices | None = None) -> list[Indices]:
    """Cut rows, or groups, in the given order into m contiguous folds; the first ones take the remainder."""
    size, longer = divmod(len(order), m)
    edges = np.arange(m + 1) * size + np.minimum(np.arange(m + 1), longer)
    if groups is not None:
        place = np.argsort(order)[groups]
        order = np.argsort(place, kind="stable")
        edges = np.searchsorted(place[order], edges)
    return [order[start:stop] for start, stop in pairwise(edges.tolist())]


def stratified_folds(order: Indices, m: int, y: Floats) -> list[Indices]:
    """Deal each class's rows out in turn, so that every fold has nearly the table's class balance."""
    by_class = order[np.argsort(y[order], kind="stable")]
    return [by_class[fold::m] for fold in range(m)]
