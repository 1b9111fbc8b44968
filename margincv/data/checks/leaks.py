"""Columns that give the label away."""

import math

import numpy as np

from margincv.arrays import Floats, Indices
from margincv.data.spelling import spelling_key
from margincv.data.table import Column

_SAMPLE = 2000
_MAX_LEVELS = 100
# A copy of the label may have a few slips.
_SLIPS = 0.02


class Leaks:
    """Judges columns against one label. A pattern counts only if chance would hardly give it in any column."""

    def __init__(self, label_name: str, label: Column, y: Floats, columns: int) -> None:
        self.label_name, self.label, self.positive = label_name, label, y > 0
        self.needed_bits = 7 + math.log2(columns)
        self.sample = np.unique(np.linspace(0, len(y) - 1, _SAMPLE).astype(np.intp))

    def copy(self, name: str, column: Column) -> str | None:
        """Why a column is the label again, if it is."""
        if column.missing.any() and self._decides(column.missing.astype(np.intp), slice(None), slips=0):
            return "It is filled in for one class only, which gives the label away."
        coded = column.has_at_most(_MAX_LEVELS if column.kind == "category" else 2)
        if (coded and self._decides(column.codes, ~column.missing, _SLIPS)) or self._recodes(name, column):
            return "It is the label again, under other names or codes."
        return None

    def separates(self, column: Column) -> bool:
        """Whether one cut through a measurement gets every row right."""
        return column.kind != "category" and all(self._cut(column, rows) for rows in (self.sample, slice(None)))

    def _cut(self, column: Column, rows: Indices | slice) -> bool:
        values, positive = column.numbers[rows], self.positive[rows]
        low, high = (values[(positive == side) & ~np.isnan(values)] for side in (False, True))
        if not (len(low) and len(high)):
            return rows is self.sample
        return bool(low.max() < high.min() or high.max() < low.min()) and (
            rows is self.sample or _bits(len(low), len(high)) > self.needed_bits
        )

    def _decides(self, codes: Indices, rows: np.ndarray | slice, slips: float) -> bool:
        """Whether each value goes with one class, in each class's rows but for a share of `slips`."""
        codes, positive = codes[rows], self.positive[rows]
        levels = int(codes.max(initial=0)) + 1
        counts = np.bincount(2 * codes + positive, minlength=2 * levels).reshape(levels, 2)
        totals = counts.sum(axis=0)
        if not totals.all() or len(codes) < len(self.positive) / 2:
            return False
        wrong = np.where(counts.argmax(axis=1)[:, None] == np.arange(2), 0, counts).sum(axis=0)
        # A category with more values than the label is a real input if it errs at all.
        allowed = slips * totals if levels == 2 else 0
        freedom = levels if levels > 2 else 0
        return (
            bool((wrong <= allowed).all())
            and _bits(*totals.tolist()) > self.needed_bits + freedom
            and (levels <= len(codes) / 5)
        )

    def _recodes(self, name: str, column: Column) -> bool:
        """Whether a column matches a many-valued label value for value, or is one of its dummy columns."""
        if self.label.distinct <= 2:
            return False
        dummy = spelling_key(name).startswith(spelling_key(self.label_name)) and column.has_at_most(2)
        for label, other in ((self.label.take(self.sample), column.take(self.sample)), (self.label, column)):
            rows = ~other.missing
            ours, theirs = label.codes[rows], other.codes[rows]
            pairs, values = len(np.unique(ours * len(rows) + theirs)), len(np.unique(ours))
            if pairs != values or not (dummy or pairs == other.distinct) or 2 * rows.sum() < len(rows):
                return False
        # Two columns without repeats always match value for value; then only a change of unit counts.
        repeats = len(ours) - values >= self.needed_bits
        return repeats or (column.kind == "number" and _is_rescaled(self.label.numbers[rows], column.numbers[rows]))


def _is_rescaled(first: Floats, second: Floats) -> bool:
    return bool(len(first) > 4 and first.std() and second.std() and abs(np.corrcoef(first, second)[0, 1]) > 1 - 1e-6)


def _bits(negatives: int, positives: int) -> float:
    """lg of the number of ways to deal the labels to the rows."""
    return (
        math.lgamma(negatives + positives + 1) - math.lgamma(negatives + 1) - math.lgamma(positives + 1)
    ) / math.log(2)
