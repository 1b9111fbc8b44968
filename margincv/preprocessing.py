"""Imputing, one-hot coding and scaling, fitted inside each training set.

All training sets share one matrix. What each one learns is three numbers a column, so that its
preprocessed value is `(x, or fill where x is missing, − centre) × gain`. That equals mean imputation and
`StandardScaler` on the numeric columns, and `OneHotEncoder(handle_unknown="ignore")` on the others, where an
empty cell is a level of its own.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from margincv.arrays import Flags, Floats, Indices
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.data.limits import MAX_CELLS, MAX_COLUMNS
from margincv.errors import InputError


@dataclass(frozen=True)
class Scaling:
    """One row for each training set. A column that a training set never saw has gain 0."""

    fill: Floats
    centre: Floats
    gain: Floats

    def apply(self, fit: int, encoded: Floats) -> Floats:
        filled = np.where(np.isnan(encoded), self.fill[fit], encoded)
        scaled: Floats = (filled - self.centre[fit]) * self.gain[fit]
        return scaled


class Design:
    """A data set as one matrix: the numeric columns (NaN where missing), then a 0/1 column for each level."""

    def __init__(self, data: Dataset, scale: str) -> None:
        self.data = data
        self.standardised = scale == "fold"
        self.numeric = len(data.features.numeric)
        self.levels = {
            name: data.levels.get(name) or _observed_levels(column) for name, column in data.features.categories.items()
        }
        self.width = self.numeric + sum(map(len, self.levels.values()))

    @cached_property
    def matrix(self) -> Floats:
        if self.width > MAX_COLUMNS or self.width * len(self.data) > MAX_CELLS:
            name = max(self.levels, key=lambda name: len(self.levels[name]))
            raise InputError(
                f"Column {name!r} has {len(self.levels[name]):,} different values, which makes {self.width:,} "
                f"coded columns, but the limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells; leave it out."
            )
        return self.encode(self.data.features)

    @cached_property
    def imputed(self) -> Flags:
        """Which numeric columns have a missing value."""
        return np.asarray(np.isnan(self.data.features.numbers).any(axis=0))

    @cached_property
    def learned(self) -> Flags:
        """Which columns of the matrix stand for a level that was found in the data, not declared."""
        found = [name not in self.data.levels for name, levels in self.levels.items() for _ in levels]
        return np.array([False] * self.numeric + found)

    @property
    def fixed(self) -> bool:
        """Whether nothing is learned from the data, so that all fits see the same features."""
        return not ((self.standardised and self.numeric) or self.imputed.any() or self.learned.any())

    def encode(self, features: Features) -> Floats:
        """Rows in the form of the matrix. A fixed scale maps each declared range to [−1, 1] here."""
        numbers = features.numbers
        if self.data.ranges and not self.standardised:
            low, high = np.array([self.data.ranges.get(name, (-1.0, 1.0)) for name in features.numeric]).T
            if (low != -1).any() or (high != 1).any():
                numbers = (numbers - (low + high) / 2) / ((high - low) / 2)
        if not self.levels:
            return numbers
        encoded = np.zeros((len(features), self.width))
        encoded[:, : self.numeric] = numbers
        start = self.numeric
        for name, levels in self.levels.items():
            codes = _level_codes(features.categories[name], levels)
            known = np.flatnonzero(codes >= 0)
            encoded[known, start + codes[known]] = 1
            start += len(levels)
        return encoded

    def scaling(self, weights: Floats) -> Scaling:
        """Fit the preprocessing on each training set, given as a row of `training_weights`."""
        shape = (len(weights), self.width)
        fill, centre, gain = np.zeros(shape), np.zeros(shape), np.ones(shape)
        numeric = slice(self.numeric)
        if self.standardised or self.imputed.any():
            fill[:, numeric], deviation, seen = self._moments(weights)
            gain[:, numeric] = seen
            if self.standardised:
                centre[:, numeric] = fill[:, numeric]
                gain[:, numeric] /= np.where(deviation > 0, deviation, 1)
        if self.learned.any():
            gain[:, self.learned] = weights @ self.matrix[:, self.learned] > 0
        return Scaling(fill, centre, gain)

    def _moments(self, weights: Floats) -> tuple[Floats, Floats, Flags]:
        numbers = self.matrix[:, : self.numeric]
        present = ~np.isnan(numbers)
        counts = weights @ present
        means = weights @ np.nan_to_num(numbers) / np.maximum(counts, 1)
        squares = np.array([w @ np.nan_to_num(numbers - mean) ** 2 for w, mean in zip(weights, means, strict=True)])
        deviation = np.sqrt(squares / weights.sum(axis=1, keepdims=True))
        deviation[deviation <= counts * np.finfo(float).eps * np.abs(means)] = 0
        return means, deviation, counts > 0


def _observed_levels(column: pd.Categorical) -> tuple[str | None, ...]:
    return tuple(None if code < 0 else str(column.categories[code]) for code in np.unique(column.codes))


def _level_codes(column: pd.Categorical, levels: tuple[str | None, ...]) -> Indices:
    place = {level: index for index, level in enumerate(levels)}
    # An empty cell has code −1, and so reads the last entry.
    return np.array([place.get(level, -1) for level in (*column.categories, None)])[column.codes]
