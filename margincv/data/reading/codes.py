"""Numbers such as −999 and 9999 that stand for a missing value."""

from dataclasses import replace

import numpy as np

from margincv.core.arrays import Floats
from margincv.core.formats import joined
from margincv.data.reading.notes import Note
from margincv.data.reading.table import Column


def _in_both_precisions(codes: list[float]) -> frozenset[float]:
    return frozenset([*codes, *(float(np.float32(code)) for code in codes if abs(code) < 1e6)])


_NINES = [round(10**digits - 1 + decimals, 2) for digits in range(2, 11) for decimals in (0, 0.9, 0.99)]
_CODES = _in_both_precisions([*_NINES, *np.negative(_NINES), -9, -999.25])
# Surveys put "refused" and "not asked" beside 999 as 998, 997, 888 or 777.
_BESIDE = [code for n in range(2, 11) for code in (10**n - 2, 10**n - 3, int("8" * n), int("7" * n))]
_CANDIDATES = _CODES | _in_both_precisions([*_BESIDE, *np.negative(_BESIDE), -8, -7])
_FEWEST_VALUES = 10
# How many times their range a code must lie from the other values. A long tail may end in a real, top-coded value.
_FAR = 4
_FAR_PAST_A_TAIL = 10


def codes_note(text: str) -> Note:
    return Note(text, "To use such codes as numbers, set the codes option to values.", "codes", "values")


def without_codes(column: Column) -> Column:
    codes = find_codes(column.numbers)
    if not codes:
        return column
    shown = joined([f"{code:.10g}".replace("-", "−") for code in np.round(codes, 2)])
    note = codes_note(f"Far from the other values, {shown} counted as missing in {{}}.")
    return replace(column.without(codes), remarks=(*column.remarks, note))


def find_codes(values: Floats) -> tuple[float, ...]:
    if _CODES.isdisjoint([np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)]):
        return ()
    suspect = np.isin(values, list(_CANDIDATES))
    others = values[~suspect & ~np.isnan(values)]
    if len(others) < _FEWEST_VALUES or others.min() == others.max():
        return ()
    found, counts = np.unique(values[suspect], return_counts=True)
    low, middle, high = np.quantile(others, [0, 0.5, 1])
    span = high - low
    long_tail = high - middle > 0.8 * span
    above = found - high >= (_FAR_PAST_A_TAIL if long_tail else _FAR) * span
    # However wide its range, an amount that is never negative cannot be −999.
    below = (low - found >= _FAR * span) | ((found <= -97) & (counts > 1) & (low >= 0))
    # One large value may be an outlier.
    certain = np.isin(found, list(_CODES)) & (below | (above & (counts > 1)))
    return tuple(found[above | below].tolist()) if certain.any() else ()
