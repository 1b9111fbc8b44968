"""Rows that are copies of each other, as opposed to rows that agree by chance."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from margincv.core.arrays import Floats, Indices
from margincv.data.features import Features

Hashes = NDArray[np.uint64]
Values = Floats | pd.Categorical

_SAMPLE = 5000
_FEW_COLUMNS = 4

# Fewer copies than this, of all rows and of each class, move an estimate less than its noise.
_MATTERS = 0.02
_MATTERS_IN_CLASS = 0.1


def feature_values(features: Features) -> list[Values]:
    features = features.sketched
    return [*features.numbers.T, *features.categories.values()]


def _cell_hashes(columns: Sequence[Values]) -> Iterator[Hashes]:
    for place, values in enumerate(columns):
        # Adding 0 makes −0 equal 0; every kind of NaN becomes the same one.
        plain = values if isinstance(values, pd.Categorical) else np.where(np.isnan(values), np.nan, values + 0.0)
        yield pd.util.hash_array(pd.util.hash_array(plain) + np.uint64(place))


def row_hashes(columns: Sequence[Values]) -> Hashes:
    """Equal for equal rows. A sum, so that one column's part can be taken out again."""
    total = np.zeros(len(columns[0]), dtype=np.uint64)
    for hashes in _cell_hashes(columns):
        total += hashes
    return total


def copy_numbers(columns: Sequence[Values]) -> Indices:
    """Numbers the different rows from 0, in order of first appearance."""
    rows = len(columns[0])
    measured = [values for values in columns if not isinstance(values, pd.Categorical)]
    tied = _maybe_copies(measured[:_FEW_COLUMNS], rows)
    if 2 * len(tied) > rows and len(measured) > _FEW_COLUMNS:
        tied = _maybe_copies(measured, rows)
    if not len(tied):
        return np.arange(rows)
    if 2 * len(tied) > rows:
        return pd.factorize(row_hashes(columns))[0]
    numbers = pd.factorize(row_hashes([values[tied] for values in columns]))[0]
    firsts = np.arange(rows)
    firsts[tied] = tied[first_copies(numbers)][numbers]
    places: Indices = np.cumsum(firsts == np.arange(rows)) - 1
    return places[firsts]


def _maybe_copies(columns: Sequence[Floats], rows: int) -> Indices:
    """Most rows of measurements are told apart by a weighted sum of columns, which is quick to sort. These are not."""
    mix = np.zeros(rows)
    for place, values in enumerate(columns):
        mix += np.sin(place + 1) * values
    ordered = np.sort(mix)
    again = ordered[1:][~(ordered[1:] > ordered[:-1])]
    return np.flatnonzero(pd.Series(mix).isin(again)) if len(again) else np.empty(0, dtype=np.intp)


def first_copies(numbers: Indices) -> Indices:
    if (numbers[1:] > numbers[:-1]).all():
        return np.arange(len(numbers))
    return np.flatnonzero(~pd.Series(numbers).duplicated().to_numpy())


def are_copies(columns: Sequence[Values], y: Floats, numbers: Indices) -> bool:
    """Whether rows repeat, label and all, often enough to matter and more than chance explains."""
    labelled = 2 * numbers + (y > 0)
    surplus = _surplus(labelled, y)
    if not _matter(surplus, y):
        return False
    columns = merge_dummies(columns)
    chance = _surplus(2 * pd.factorize(_shuffled_hashes(columns, y))[0] + (y > 0), y)
    if not _matter(surplus - chance - 3 * np.sqrt(chance), y):
        return False
    # Related columns agree more often than shuffled ones. But then rows that differ in one cell are common too.
    counts = np.bincount(labelled)
    distinct = first_copies(numbers)
    expected = min(2 * int(np.count_nonzero(counts > 1)), 0.85 * len(distinct))
    return near_misses(columns, distinct) < expected or _lacks_singles(counts)


def bookkeeping_column(columns: Sequence[Values], y: Floats) -> int | None:
    """The place of a column, such as a batch or a time of export, without which many more rows are copies."""
    if len(columns) < 4:
        return None
    for rows in _samples_with_their_copies(columns):
        some = [y[rows], *(values[rows] for values in columns)]
        enough = max(3, _MATTERS * len(some[0]))
        # Rows that differ in one column are copies in the half of the columns that lacks it.
        halves = (some[: len(some) // 2], some[len(some) // 2 :])
        if all(len(some[0]) - len(first_copies(copy_numbers(half))) < enough for half in halves):
            continue
        total = row_hashes(some)
        different = [len(pd.unique(total - hashes)) for hashes in _cell_hashes(some)][1:]
        place = int(np.argmin(different))
        gain, next_gain = len(pd.unique(total)) - np.sort(different)[:2]
        # Where rows agree by chance, leaving out other columns joins rows too.
        if gain >= max(enough, 10 * next_gain):
            rest = [*columns[:place], *columns[place + 1 :]]
            if are_copies(rest, y, copy_numbers(rest)):
                return place
    return None


def _samples_with_their_copies(columns: Sequence[Values]) -> Iterator[Indices | slice]:
    """Rows picked by their value in one column, and in another in case that one is the odd one."""
    rows = len(columns[0])
    if rows <= _SAMPLE:
        yield slice(None)
        return
    for values in columns[len(columns) // 2 :][:2]:
        codes = values.codes if isinstance(values, pd.Categorical) else values
        low, high = np.quantile(np.nan_to_num(codes[:: rows // 1000]), [0.5, min(1, 0.5 + _SAMPLE / rows)])
        yield np.flatnonzero((codes >= low) & (codes <= high))[: 10 * _SAMPLE]


def merge_dummies(columns: Sequence[Values]) -> list[Values]:
    """Each run of 0/1 columns that are never 1 together becomes the one category that it codes."""
    merged: list[Values] = []
    run = None
    for place, values in enumerate(columns, 1):
        if isinstance(values, pd.Categorical) or not ((values == 0) | (values == 1)).all():
            merged.append(values)
            run = None
        elif run is not None and not (run * values).any():
            run += place * values
        else:
            run = place * values
            merged.append(run)
    return merged


def _surplus(labelled: Indices, y: Floats) -> Floats:
    """In each class, the rows that repeat an earlier one."""
    return np.bincount(y[pd.Series(labelled).duplicated().to_numpy()] > 0, minlength=2).astype(float)


def _matter(surplus: Floats, y: Floats) -> bool:
    surplus = np.maximum(surplus, 0)
    sizes = np.bincount(y > 0, minlength=2)
    return bool(
        surplus.sum() >= max(3, _MATTERS * len(y)) or (surplus >= np.maximum(3, _MATTERS_IN_CLASS * sizes)).any()
    )


def _shuffled_hashes(columns: Sequence[Values], y: Floats) -> Hashes:
    """Of a table with the same values in each class, but unrelated columns."""
    rng = np.random.default_rng(0)
    total = np.zeros(len(y), dtype=np.uint64)
    classes = [np.flatnonzero(y < 0), np.flatnonzero(y > 0)]
    for hashes in _cell_hashes(columns):
        for rows in classes:
            total[rows] += rng.permutation(hashes[rows])
    return total


def near_misses(columns: Sequence[Values], distinct: Indices) -> int:
    """How many of the `distinct` rows differ from another in one cell alone."""
    columns = [values[distinct] for values in columns]
    total = row_hashes(columns)
    near = np.zeros(len(distinct), dtype=bool)
    for hashes in _cell_hashes(columns):
        near |= pd.Series(total - hashes).duplicated(keep=False).to_numpy()
    return int(near.sum())


def _lacks_singles(counts: Indices) -> bool:
    """Whether some number of repeats is too common for independent draws, as when a table is pasted twice.

    If f[k] rows occur k times, any population gives k·f[k]² ≤ (k + 1)·f[k − 1]·f[k + 1] in expectation.
    """
    f = np.bincount(counts, minlength=12).astype(float)
    low = np.maximum(f - 3 * np.sqrt(f), 0)
    high = f + 3 * np.sqrt(f) + 3
    k = np.arange(2, 11)
    return bool((k * low[k] ** 2 > (k + 1) * high[k - 1] * high[k + 1]).any())
