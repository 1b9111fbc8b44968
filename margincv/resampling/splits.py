"""Splits: plain index data, with no model in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from margincv.core.arrays import Floats, Indices


class Split(NamedTuple):
    """`train` may repeat rows. None stands for every row not in `test`, which keeps leave-one-out small."""

    test: Indices
    train: Indices | None = None

    def training_rows(self, n: int) -> Indices:
        return np.delete(np.arange(n), self.test) if self.train is None else self.train


WHOLE = Split(np.empty(0, dtype=np.intp))


@dataclass(frozen=True)
class EachRow(Sequence[Split]):
    """Leave-one-out. Its splits are made only if they are read, as that can take longer than the fits."""

    rows: int

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, place: Any) -> Any:
        return self._splits[place]

    def __iter__(self) -> Iterator[Split]:
        return iter(self._splits)

    @cached_property
    def _splits(self) -> list[Split]:
        return list(map(Split, np.arange(self.rows)[:, None]))


def training_weights(splits: Sequence[Split], n: int) -> Floats:
    """How many times each row (column) is in each training set (row)."""
    weights = np.ones((len(splits), n))
    for row, split in zip(weights, splits, strict=True):
        if split.train is None:
            row[split.test] = 0
        else:
            row[:] = np.bincount(split.train, minlength=n)
    return weights


class TrainingSets:
    """A batch of splits as arrays. `test_rows` lays all their test rows end to end; `test_fits` says whose."""

    def __init__(self, splits: Sequence[Split], n: int) -> None:
        self.splits, self.n = splits, n
        self.test_sizes = np.array([len(test) for test, _ in splits])
        self.test_rows: Indices = np.concatenate([test for test, _ in splits])
        self.complements = all(train is None for _, train in splits)
        self.sizes: Indices = np.array([n - len(test) if train is None else len(train) for test, train in splits])

    def __len__(self) -> int:
        return len(self.splits)

    @cached_property
    def singles(self) -> bool:
        """Whether no set leaves out more than one row."""
        return self.complements and bool(self.test_sizes.max() <= 1)

    @cached_property
    def partition(self) -> bool:
        """Whether every row is left out just once, so that the test rows add up to the table."""
        return self.complements and len(self.test_rows) == self.n and bool(np.bincount(self.test_rows).max() == 1)

    @property
    def thin(self) -> bool:
        """Whether each set leaves out so few rows that visiting those beats visiting all."""
        return self.complements and 40 * len(self.test_rows) <= len(self) * self.n

    @cached_property
    def test_fits(self) -> Indices:
        return np.repeat(np.arange(len(self)), self.test_sizes)

    @cached_property
    def test_cells(self) -> Indices:
        """The test rows' flat places in a table of fits by rows."""
        return self.test_fits * self.n + self.test_rows

    @cached_property
    def weights(self) -> Floats:
        if not self.complements:
            return training_weights(self.splits, self.n)
        weights = np.ones((len(self), self.n))
        weights.put(self.test_cells, 0)
        return weights

    def take(self, fits: Indices) -> "TrainingSets":
        return TrainingSets([self.splits[fit] for fit in fits], self.n)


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
