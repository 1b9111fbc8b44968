"""A data set as one coded matrix, and the scaling that each training set learns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from margincv.core.arrays import Flags, Floats, Indices
from margincv.core.errors import InputError
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.data.limits import MAX_CELLS, MAX_COLUMNS
from margincv.data.sparse_columns import SparseColumns, as_columns
from margincv.learners.preprocessing.frame import Frame, Moments, choose_origin

# A table is sparse if it has this many coded columns and cells, and at most this share of them is not 0.
# Below those sizes, dense products and factorisations are as quick, if the limits allow them.
_SPARSE_WIDTH = 200
_SPARSE_CELLS = 1_000_000
_SPARSE_SHARE = 0.1
_SAMPLE_ROWS = 100


@dataclass(frozen=True)
class Scaling:
    """z = (x − centre) × gain, with `fill` for a missing x. Each array has a row for each training set.

    A column that a training set never saw has gain 0.
    """

    fill: Floats
    centre: Floats
    gain: Floats

    def apply(self, fit: int, encoded: Floats) -> Floats:
        scaled: Floats = encoded - self.centre[fit]
        if (missing := np.isnan(scaled)).any():
            np.copyto(scaled, self.fill[fit] - self.centre[fit], where=missing)
        scaled *= self.gain[fit]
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

    @property
    def fits_dense(self) -> bool:
        return self.width <= MAX_COLUMNS and self.width * len(self.data) <= MAX_CELLS

    @cached_property
    def matrix(self) -> Floats:
        if self.levels and not self.fits_dense:
            name = max(self.levels, key=lambda name: len(self.levels[name]))
            raise InputError(
                f"Column {name!r} has {len(self.levels[name]):,} different values, which makes {self.width:,} "
                f"coded columns, but the limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells; leave it out."
            )
        return self.encode(self.data.features)

    @cached_property
    def imputed(self) -> Flags:
        """Which numeric columns have a missing value."""
        features = self.data.features
        if features.ordinary:
            return np.zeros(self.numeric, dtype=np.bool_)
        return np.asarray(np.isnan(np.ones(len(features)) @ _stored(features)))

    @cached_property
    def learned(self) -> Flags:
        """Which columns of the matrix stand for a level that was found in the data, not declared."""
        found = [name not in self.data.levels for name, levels in self.levels.items() for _ in levels]
        return np.array([False] * self.numeric + found, dtype=np.bool_)

    @cached_property
    def frame(self) -> Frame:
        origin = choose_origin(self.matrix[:, : self.numeric])
        return Frame(self.matrix, self.numeric, np.flatnonzero(self.imputed), origin)

    @cached_property
    def nonzeros(self) -> int:
        """Roughly, in the matrix. Dense numbers are judged by a sample, which costs a dense table nothing."""
        rows = len(self.data)
        numbers = _stored(self.data.features)
        if not isinstance(numbers, np.ndarray):
            return int(self._mapped(numbers).size)
        sample = self._mapped(numbers[:: 1 + rows // _SAMPLE_ROWS])
        return int(np.count_nonzero(sample)) * rows // len(sample) + rows * len(self.levels)

    @property
    def sparse(self) -> bool:
        cells = self.width * len(self.data)
        large = (self.width >= _SPARSE_WIDTH and cells >= _SPARSE_CELLS) or not self.fits_dense
        return large and self.nonzeros <= _SPARSE_SHARE * cells

    @cached_property
    def sparse_frame(self) -> Frame:
        """`frame` without its zeros, and so without the limits of `matrix`."""
        from margincv.learners.preprocessing.sparse import SparseFrame, sparse_origin

        coded = self.encode_sparse(self.data.features)
        origin = sparse_origin(coded, self.numeric, choose_origin)
        return SparseFrame(coded, self.numeric, np.flatnonzero(self.imputed), origin)

    @property
    def learns_numbers(self) -> bool:
        """Whether each training set scales or imputes the numeric columns in its own way."""
        return bool((self.standardised and self.numeric) or self.imputed.any())

    @cached_property
    def fixed(self) -> bool:
        """Whether nothing is learned from the data, so that all fits see the same features."""
        return not (self.learns_numbers or self.learned.any())

    def encode(self, features: Features) -> Floats:
        """Rows in the form of the matrix."""
        features = features.as_table()
        numbers: Floats = self._mapped(features.numbers)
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

    def encode_sparse(self, features: Features) -> Any:
        """The same as a CSR array."""
        from scipy.sparse import csr_array, hstack

        from margincv.learners.preprocessing.sparse import one_hot

        features = as_columns(features)
        levels = [one_hot(_level_codes(features.categories[name], own), len(own)) for name, own in self.levels.items()]
        return hstack([csr_array(self._mapped(_stored(features))), *levels], format="csr")

    def _mapped(self, numbers: Any) -> Any:
        """A fixed scale maps each declared range to [−1, 1] here."""
        if self.data.ranges and not self.standardised:
            low, high = np.array([self.data.ranges.get(name, (-1.0, 1.0)) for name in self.data.features.numeric]).T
            if (low != -1).any() or (high != 1).any():
                return (numbers - (low + high) / 2) / ((high - low) / 2)
        return numbers

    def scaling(self, weights: Floats) -> Scaling:
        """Fit the preprocessing on each training set, given as a row of `training_weights`."""
        if not self.learns_numbers:
            gain = np.ones((len(weights), self.width))
            if self.learned.any():
                gain[:, self.learned] = (weights @ self.matrix)[:, self.learned] > 0
            return Scaling(np.zeros_like(gain), np.zeros_like(gain), gain)
        moments = self.frame.moments(self.frame.sums(weights))
        scaling = self.scaling_from(self.frame, moments)
        for fit in np.flatnonzero(moments.stray):
            frame = self.frame.around(np.flatnonzero(weights[fit]))
            own = self.scaling_from(frame, frame.moments(frame.sums(weights[fit, None])))
            scaling.fill[fit] = own.fill[0]
            scaling.centre[fit] = own.centre[0]
            scaling.gain[fit] = own.gain[0]
        return scaling

    def scaling_from(self, frame: Frame, moments: Moments) -> Scaling:
        mean = moments.mean + frame.origin
        numeric = slice(self.numeric)
        fill = np.zeros(mean.shape)
        centre = np.zeros(mean.shape)
        gain = np.where(self.learned, mean > 0, moments.observed).astype(np.float64)
        fill[:, numeric] = mean[:, numeric]
        if self.standardised:
            variance = moments.variance[:, numeric]
            centre[:, numeric] = mean[:, numeric]
            gain[:, numeric] /= np.sqrt(variance + (variance == 0))
        return Scaling(fill, centre, gain)


def _stored(features: Features) -> Any:
    return features.given if isinstance(features, SparseColumns) else features.numbers


def _observed_levels(column: pd.Categorical) -> tuple[str | None, ...]:
    counts = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(column.categories) + 1)
    names = (None, *map(str, column.categories.tolist()))
    return tuple(name for name, count in zip(names, counts, strict=True) if count)


def _level_codes(column: pd.Categorical, levels: tuple[str | None, ...]) -> Indices:
    place = {level: index for index, level in enumerate(levels)}
    # An empty cell has code −1, and so reads the last entry.
    return np.array([place.get(level, -1) for level in (*column.categories.tolist(), None)], np.intp).take(column.codes)
