"""The splits that methods need beyond the m folds. All keep groups together, and none depends on m."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from margincv.core.arrays import Indices
from margincv.data.dataset import Dataset
from margincv.resampling.folds import FOLDS_STREAM
from margincv.resampling.resampling import Resampling
from margincv.resampling.splits import EachRow, Split, cut_folds
from margincv.runtime.streams import stream

Rng = np.random.Generator

# From this many independent units, repeating a cross-validation barely narrows its interval.
MANY_UNITS = 10_000
HALVINGS = 10
_RANDOM_SPLITS = 25
# About 250 MB. Large tables get fewer repeats, which they need less.
_MAX_NUMBERS = 30_000_000


@dataclass(frozen=True)
class Scheme:
    """A resampling that methods can ask for. `fits` counts its splits beforehand.

    `id` selects its random stream, except where it `follows_folds`: there it is shuffled as the m folds are.
    """

    id: str
    cut: Callable[[Dataset, Rng], Resampling]
    fits: Callable[[Dataset], int]
    follows_folds: Callable[[Dataset], bool] = lambda data: False

    def resample(self, data: Dataset, seed: int) -> Resampling:
        return self.cut(data, stream(seed, FOLDS_STREAM if self.follows_folds(data) else self.id))


def _affordable(repeats: int, data: Dataset, numbers_per_row: float) -> int:
    return max(1, min(repeats, int(_MAX_NUMBERS / (numbers_per_row * len(data)))))


def _rows(data: Dataset, units: Indices) -> Indices:
    """The rows of these units, each as often as its unit is listed."""
    if data.groups is None:
        return np.sort(units)
    return np.repeat(np.arange(len(data)), np.bincount(units, minlength=data.units)[data.groups])


def _shuffled_folds(data: Dataset, m: int, rng: Rng) -> list[Indices]:
    return cut_folds(rng.permutation(data.units), m, data.groups)


def cv_folds(data: Dataset) -> int:
    return min(10, data.units)


def has_many_units(rows: int, groups: Indices | None) -> bool:
    """Unequal groups count as fewer equal ones (Kish), so that a few large ones cannot hide among many small."""
    return (rows if groups is None else rows**2 / int(np.sum(np.bincount(groups) ** 2))) >= MANY_UNITS


def takes_one_pass(data: Dataset) -> bool:
    return has_many_units(len(data), data.groups)


def cv_repeats(data: Dataset) -> int:
    # With one unit a fold, every shuffle gives the same folds.
    return 3 if data.units > cv_folds(data) and not takes_one_pass(data) else 1


def _repeated_cv(data: Dataset, rng: Rng) -> Resampling:
    repeats = [_shuffled_folds(data, cv_folds(data), rng) for _ in range(cv_repeats(data))]
    return Resampling([Split(fold) for folds in repeats for fold in folds], len(repeats))


def _shuffled_cv(data: Dataset, rng: Rng) -> Resampling:
    """Folds of single rows, whatever ties them."""
    return Resampling([Split(fold) for fold in cut_folds(rng.permutation(len(data)), _shuffled_count(data))])


def _shuffled_count(data: Dataset) -> int:
    return min(10, len(data))


def _leave_one_out(data: Dataset, rng: Rng) -> Resampling:
    if data.groups is None:
        return Resampling(EachRow(len(data)))
    return Resampling([Split(fold) for fold in cut_folds(np.arange(data.units), data.units, data.groups)])


def _bootstrap_draws(data: Dataset) -> int:
    return _affordable(100, data, 2.5)


def _bootstrap(data: Dataset, rng: Rng) -> Resampling:
    units = data.units
    splits: list[Split] = []
    while len(splits) < _bootstrap_draws(data):
        drawn = rng.integers(units, size=units)
        left_out = np.flatnonzero(np.bincount(drawn, minlength=units) == 0)
        if len(left_out):
            splits.append(Split(_rows(data, left_out), _rows(data, drawn)))
    return Resampling(splits, repeats=0)


def tested_units(data: Dataset) -> int:
    """The size of a random split's test set: a tenth of the table."""
    return max(1, round(data.units / 10))


def _random_tenths(data: Dataset, rng: Rng, count: int) -> list[Split]:
    return [Split(_rows(data, rng.choice(data.units, tested_units(data), replace=False))) for _ in range(count)]


def reserved_units(data: Dataset) -> int:
    """A third of the table: fewer would loosen a guarantee, and more would weaken the model that it is about."""
    return max(1, round(data.units / 3))


def _reserved(data: Dataset, rng: Rng) -> Resampling:
    """Drawn without a look at the labels, so that the rows are a fresh sample to the model trained on the rest."""
    return Resampling([Split(_rows(data, rng.choice(data.units, reserved_units(data), replace=False)))])


def _random_splits(data: Dataset, rng: Rng) -> Resampling:
    return Resampling(_random_tenths(data, rng, _RANDOM_SPLITS), repeats=0)


def splits_per_half(data: Dataset) -> int:
    return _affordable(15, data, 1.5 * HALVINGS)


def _halvings(data: Dataset) -> int:
    # Each half needs a unit to train on and one to test on.
    return HALVINGS if data.units >= 4 else 0


def _halves(data: Dataset, rng: Rng) -> Resampling:
    """Random splits of the whole table, then as many inside each half of each halving."""
    count = splits_per_half(data)
    tested = tested_units(data)
    size = data.units // 2
    splits = _random_tenths(data, rng, count)
    for _ in range(_halvings(data)):
        for half in rng.permutation(data.units)[: 2 * size].reshape(2, size):
            orders = (rng.permutation(half) for _ in range(count))
            splits += [Split(_rows(data, order[:tested]), _rows(data, order[tested:])) for order in orders]
    return Resampling(splits, repeats=0)


def nested_folds(data: Dataset) -> int:
    return min(5, data.units)


def _nested_repeats(data: Dataset) -> int:
    return _affordable(10, data, 4 * nested_folds(data))


def pairs_of(folds: Sequence[Indices]) -> list[Split]:
    """Inner splits. The fit without folds j and k serves the inner cross-validation of both, which halves the cost."""
    return [Split(np.concatenate(pair)) for pair in combinations(folds, 2)] if len(folds) > 2 else []


def _nested(data: Dataset, rng: Rng) -> Resampling:
    """Every repeat's outer splits, then every repeat's inner ones."""
    repeats = [_shuffled_folds(data, nested_folds(data), rng) for _ in range(_nested_repeats(data))]
    outer = [Split(fold) for folds in repeats for fold in folds]
    inner = [split for folds in repeats for split in pairs_of(folds)]
    return Resampling(outer + inner, repeats=0)


def count_pairs(folds: int) -> int:
    return comb(folds, 2) if folds > 2 else 0


REPEATED_CV = Scheme("repeated_cv", _repeated_cv, lambda data: cv_repeats(data) * cv_folds(data), takes_one_pass)
SHUFFLED_CV = Scheme("shuffled_cv", _shuffled_cv, _shuffled_count)
LEAVE_ONE_OUT = Scheme("loo", _leave_one_out, lambda data: data.units)
BOOTSTRAP = Scheme("bootstrap", _bootstrap, _bootstrap_draws)
RESERVED = Scheme("reserved", _reserved, lambda data: 1)
RANDOM_SPLITS = Scheme("random_splits", _random_splits, lambda data: _RANDOM_SPLITS)
HALVES = Scheme("halves", _halves, lambda data: (2 * _halvings(data) + 1) * splits_per_half(data))
NESTED = Scheme(
    "nested", _nested, lambda data: _nested_repeats(data) * (nested_folds(data) + count_pairs(nested_folds(data)))
)
