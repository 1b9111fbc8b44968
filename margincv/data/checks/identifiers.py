"""Columns that name rows instead of describing them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from margincv.arrays import Flags, Floats, Indices
from margincv.data.spelling import names_identifier, names_person
from margincv.data.table import Column

# With fewer repeats than this share of the rows, an identifier counts as unique.
_REPEATED = 0.03
_MIN_GROUPS = 20
_MIN_PEOPLE = 10
_FEW_ROWS = 30
_SAMPLE = 5000


def useless(name: str, column: Column) -> str | None:
    """Why a column tells nothing about a new row, if it does not."""
    present = len(column.missing) - int(np.count_nonzero(column.missing))
    if not present:
        return "It has no values."
    # A tick in a few rows, or in most, says something; a few gaps in a constant do not.
    if column.has_at_most(1) and (present > 0.95 * len(column.missing) or column.kind != "category"):
        return "It has the same value in every row that has one."
    if not column.named and present < 0.1 * len(column.missing):
        return "It has no name and is nearly empty, like remarks beside a table."
    if column.kind == "category":
        return _unique_text(name, column, present)
    return _counter(name, column, present) if column.kind == "number" else None


def _unique_text(name: str, column: Column, present: int) -> str | None:
    if column.distinct > present / 2 and column.distinct >= 10 and _mean_words(column) >= 4:
        return "It is free text."
    if _is_unique(column, present) and (present >= 8 or names_identifier(name) or not column.named):
        return "It is an identifier: nearly every row has its own value."
    return None


def _levels(column: Column) -> list[str]:
    return [str(level) for level in pd.Series(column.values[:_SAMPLE]).dropna().unique()[:200]]


def _mean_words(column: Column) -> float:
    # Scripts without spaces say about a word in two characters.
    return float(np.mean([len(t.split()) if t[:1] < "\u2e80" else len(t) / 2 for t in _levels(column)] or [0]))


def _is_unique(column: Column, present: int) -> bool:
    return column.distinct >= (1 - _REPEATED) * present


def _is_whole(values: Floats) -> bool:
    return not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def _counter(name: str, column: Column, present: int) -> str | None:
    start = column.numbers[:_SAMPLE]
    steps = np.diff(start[~np.isnan(start)])
    if len(steps) >= 7 and steps[0] and np.allclose(steps, steps[0], rtol=1e-6, atol=0) and _is_unique(column, present):
        return "It only counts the rows."
    if not _is_whole(column.numbers):
        return None
    # A count that starts again, as where tables were stacked. Hours and days start again more often.
    restarts = np.count_nonzero(steps != 1)
    if len(steps) >= 30 * (restarts + 1) and (not column.named or column.distinct >= present / 5):
        return "It only counts the rows."
    if _is_unique(column, present) and (names_identifier(name) or not column.named or _never_ties(column, steps)):
        return "It is an identifier: nearly every row has its own number."
    return None


def _never_ties(column: Column, steps: Floats) -> bool:
    """Whether whole numbers lie so close that measurements would have tied, yet (almost) none do."""
    values = np.sort(column.numbers[~column.missing])
    gaps = np.diff(values)
    if len(gaps) < 10:
        return False
    # Independent draws have exponential gaps, of which about ln 2 / (2 × the median) round to 0.
    expected = 0.35 * len(gaps) / max(float(np.median(gaps)), 1)
    ties = np.count_nonzero(gaps == 0)
    rising = bool((steps > 0).all())
    return bool(expected > (2 if rising else 7) + 10 * ties or (rising and values[0] > 10 * (values[-1] - values[0])))


def repeats_identifier(name: str, column: Column, others: Sequence[Column], y: Floats, distinct_rows: Indices) -> bool:
    """Whether a column names something that has a few rows, such as a patient with several visits."""
    if column.kind == "date" or (column.kind == "number" and not _is_whole(column.numbers)):
        return False
    if column.has_at_most((_MIN_PEOPLE if names_person(name) else _MIN_GROUPS) - 1):
        return False
    present = len(column.missing) - int(np.count_nonzero(column.missing))
    if _is_unique(column, present):
        return False
    if names_identifier(name):
        return True
    if column.kind == "category" and present < 2 * column.distinct:
        return True
    if column.kind == "category" and present <= _FEW_ROWS * column.distinct and _are_serials(_levels(column)):
        return True
    return present <= _FEW_ROWS * column.distinct and _rows_are_alike(column, others, y, distinct_rows)


def _are_serials(levels: list[str]) -> bool:
    """Such as P001 and P002: one stem and a number."""
    stems = {level.rstrip("0123456789") for level in levels}
    return len(stems) == 1 and all(level[-1].isdigit() for level in levels)


def _rows_are_alike(column: Column, others: Sequence[Column], y: Floats, rows: Indices) -> bool:
    """Whether two rows with the same value are far more alike than two with neighbouring values.

    A measurement, however telling, has no such jump: people aged 40 are as like those aged 41 as each other.
    """
    rows = rows[column.codes[rows] >= 0]
    # In random order within a value, so that a sorted table does not look like a grouped one.
    rows = np.random.default_rng(0).permutation(rows[column.codes[rows] < _SAMPLE // 5])
    rows = rows[np.argsort(column.codes[rows], kind="stable")]
    same = np.diff(column.codes[rows]) == 0
    if min(same.sum(), (~same).sum()) < _MIN_GROUPS - 1 or same.mean() < 0.3:
        return False
    ratios = [_jump(other.codes[rows], same, other.kind) for other in others[:20] if other is not column]
    alike = sum(ratio < 0.4 for ratio in ratios)
    changes = int(np.count_nonzero(np.diff(y[rows])[~same]))
    return (alike >= 2 and 2 * alike >= len(ratios)) or (changes >= 10 and _jump(y[rows], same, "category") < 0.15)


def _jump(ranks: Indices | Floats, same: Flags, kind: str) -> float:
    """The mean distance between rows that share a value, over that between rows that do not."""
    steps = np.abs(ranks[1:] - ranks[:-1])
    distances = np.minimum(steps, 1) if kind == "category" else steps
    within, pairs = float(distances @ same), np.count_nonzero(same)
    between = (float(distances.sum()) - within) / (len(same) - pairs)
    return float(within / pairs / between) if between else 1.0
