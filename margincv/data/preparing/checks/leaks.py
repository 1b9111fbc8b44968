"""Columns that give the label away."""

import math
from collections.abc import Iterator

import numpy as np

from margincv.core.arrays import Flags, Floats, Indices
from margincv.core.formats import percent
from margincv.data.reading.spelling import spelling_key
from margincv.data.reading.table import Column

_SAMPLE = 2000
_MAX_CODES = 10
_MAX_CATEGORIES = 100
# The share of a class that a copy of the label may get wrong, and that a cut which nearly decides it may.
# Codes may get twice that wrong, since a copy typed by hand is likelier than such a measurement.
_SLIPS = 0.02
_NEARLY = 0.05
# A copy may have a code such as "pending" or −999 in this share of the rows.
_UNDECIDED = 0.15


class Leaks:
    """Judges columns against one label. A pattern counts only if chance would hardly give it in any column."""

    def __init__(self, label_name: str, label: Column, y: Floats, columns: int) -> None:
        self.label_name = label_name
        self.label = label
        self.positive = y > 0
        self._positives = int(np.count_nonzero(self.positive))
        self.needed_bits = 7 + math.log2(columns)
        self.sample = np.unique(np.linspace(0, len(y) - 1, _SAMPLE).astype(np.intp))

    def may_tell(self, column: Column) -> bool:
        """Not if most rows of each class hold 0. One quick look, which clears nearly all of a sparse table."""
        if column.kind != "number":
            return True
        zero = column.numbers == 0
        positive_zeros = np.count_nonzero(zero & self.positive)
        negative_zeros = np.count_nonzero(zero) - positive_zeros
        return bool(2 * positive_zeros <= self._positives or 2 * negative_zeros <= len(zero) - self._positives)

    def copy(self, name: str, column: Column) -> str | None:
        """Why a column is the label again, if it is."""
        if column.missing.any() and self._share_of_one_class(~column.missing) >= 0.75:
            return "It is filled in for one class only, which gives the label away."
        if (self.may_tell(column) and self.codes_label(column)) or self._recodes(name, column):
            return "It is the label again, under other names or codes."
        return None

    def known_afterwards(self, column: Column) -> str | None:
        """Words for how a column is set for most of one class and none of the other, if it is."""
        for words, is_set in _ways_to_be_set(column):
            if (share := self._share_of_one_class(is_set)) > 0.5:
                return f"is {words} for {percent(share)} of one class and next to none of the other"
        return None

    def separates(self, column: Column) -> bool:
        """Whether one cut through a measurement gets every row right."""
        return column.kind != "category" and all(self._cut(column, rows, 0) for rows in (self.sample, slice(None)))

    def nearly_decides(self, column: Column) -> bool:
        """Whether one column alone gets nearly every row of each class right."""
        if _is_coded(column) and self._decides(self._counts(column.codes + 1), 2 * _NEARLY):
            return True
        if column.missing.any() and self._decides(self._counts(column.missing.astype(np.intp)), _NEARLY):
            return True
        return column.kind != "category" and all(self._cut(column, r, _NEARLY) for r in (self.sample, slice(None)))

    def _cut(self, column: Column, rows: Indices | slice, share: float) -> bool:
        """Whether the classes lie apart, but for this share of each."""
        values = column.numbers[rows]
        positive = self.positive[rows]
        sides = [np.sort(values[(positive == side) & ~np.isnan(values)]) for side in (False, True)]
        if not all(map(len, sides)):
            return rows is self.sample
        (low, high), (other_low, other_high) = ((s[int(share * len(s))], s[-1 - int(share * len(s))]) for s in sides)
        telling = rows is self.sample or _bits(*map(len, sides)) > self.needed_bits * (2 if share else 1)
        return bool(high < other_low or other_high < low) and telling

    def _counts(self, codes: Indices) -> Indices:
        """The rows of each class (column) for each value that occurs (row)."""
        counts = np.bincount(2 * codes + self.positive, minlength=2 * int(codes.max()) + 2).reshape(-1, 2)
        return counts[counts.any(axis=1)]

    def _decides(self, counts: Indices, share: float) -> bool:
        """Whether each value goes with one class, but for one row or this share of either class."""
        totals = counts.sum(axis=0)
        wrong = np.where(counts.argmax(axis=1)[:, None] == np.arange(2), 0, counts).sum(axis=0)
        if not totals.all() or (wrong > np.maximum(share * totals, 1)).any() or 5 * len(counts) > totals.sum():
            return False
        # The choice of each value's class, and of the rows that slip, is freedom that chance has too.
        freedom = len(counts) * (len(counts) > 2) + _bits(int(wrong.sum()), int((totals - wrong).sum()))
        return _bits(*totals.tolist()) > self.needed_bits + freedom

    def _share_of_one_class(self, is_set: Flags) -> float:
        """The share of a class that has, say, a date of death or a refund, if the other class has none; else 0."""
        set_positives = np.count_nonzero(is_set & self.positive)
        filled = np.array([np.count_nonzero(is_set) - set_positives, set_positives])
        totals = np.array([len(is_set) - self._positives, self._positives])
        side = int(filled.argmax())
        slips = filled[1 - side] > min(max(filled[side] >= 50, filled[side] // 200), totals[1 - side] / 10)
        chance_bits = _bits(int(filled[side]), int(totals.sum() - filled[side]))
        chance_bits -= _bits(int(filled[side]), int(totals[side] - filled[side]))
        return float(filled[side] / totals[side]) if not slips and chance_bits > self.needed_bits else 0.0

    def codes_label(self, column: Column) -> bool:
        if not _is_coded(column):
            return False
        counts = self._counts(column.codes + 1)[int(column.missing.any()) :]
        undecided = counts.min(axis=1) > np.maximum(counts.sum(axis=1) / 10, 1)
        if counts[undecided].sum() > _UNDECIDED * counts.sum() or 4 * counts.sum() < len(self.positive):
            return False
        counts = counts[~undecided]
        if len(counts) <= 2:
            return self._decides(counts, _SLIPS)
        # With more values than the label it is a real input if it errs, or if its numbers put the classes in order.
        ordered = column.kind != "category" and np.count_nonzero(np.diff(counts.argmax(axis=1))) <= 1
        return not ordered and self._decides(counts, 0)

    def _recodes(self, name: str, column: Column) -> bool:
        """Whether a column matches a many-valued label value for value, or is one of its dummy columns."""
        if self.label.distinct <= 2:
            return False
        dummy = spelling_key(name).startswith(spelling_key(self.label_name)) and column.has_at_most(2)
        for label, other in ((self.label.take(self.sample), column.take(self.sample)), (self.label, column)):
            rows = ~other.missing
            ours = label.codes[rows]
            theirs = other.codes[rows]
            pairs, values = len(np.unique(ours * len(rows) + theirs)), len(np.unique(ours))
            if pairs != values or not (dummy or pairs == other.distinct) or 2 * rows.sum() < len(rows):
                return False
        # Two columns without repeats always match value for value; then only a change of unit counts.
        repeats = len(ours) - values >= self.needed_bits
        return repeats or (column.kind == "number" and _is_rescaled(self.label.numbers[rows], column.numbers[rows]))


def _ways_to_be_set(column: Column) -> Iterator[tuple[str, Flags]]:
    if column.missing.any():
        yield "filled in", ~column.missing
    if column.kind == "number" and (zero := column.numbers == 0).any():
        yield "other than zero" if (column.numbers < 0).any() else "above zero", ~(zero | column.missing)
    # Such as a reason for leaving, which is "none" for those who stayed.
    if column.kind == "category" and not column.has_at_most(2):
        yield "other than its commonest value", column.codes != np.bincount(column.codes + 1).argmax() - 1


def _is_coded(column: Column) -> bool:
    return column.has_at_most(_MAX_CATEGORIES if column.kind == "category" else _MAX_CODES)


def _is_rescaled(first: Floats, second: Floats) -> bool:
    first, second = (values / (np.abs(values).max() or 1) for values in (first, second))
    return bool(len(first) > 4 and first.std() and second.std() and abs(np.corrcoef(first, second)[0, 1]) > 1 - 1e-6)


def _bits(first: int, second: int) -> float:
    """lg of the number of ways to deal two kinds of label to the rows."""
    return (math.lgamma(first + second + 1) - math.lgamma(first + 1) - math.lgamma(second + 1)) / math.log(2)
