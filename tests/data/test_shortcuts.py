"""The quick looks that spare a wide table most of its checks pass over nothing that the checks would find."""

import numpy as np
import pandas as pd
import pytest

from margincv.data.preparing.checks.leaks import Leaks
from margincv.data.preparing.checks.repeats import bookkeeping_column, copy_numbers
from margincv.data.reading.table import Column


def mostly_zeros(rng, rows, columns):
    return rng.integers(1, 4, (rows, columns)) * (rng.random((rows, columns)) < 0.1) * 1.0


def test_a_column_that_cannot_tell_has_no_finding():
    rng = np.random.default_rng(0)
    cleared = found = 0
    for _ in range(300):
        y = np.where(rng.random(300) < rng.choice([0.05, 0.5]), 1.0, -1.0)
        set_in = rng.choice([0, 0.02, 0.45, 0.55, 1], 2)[(y > 0) * 1]
        values = (rng.random(300) < set_in) * rng.choice([np.ones(300), rng.random(300), np.full(300, np.nan)])
        column = Column("number", values)
        leaks = Leaks("label", Column("number", y), y, 5)
        looks = (leaks.codes_label, leaks.known_afterwards, leaks.nearly_decides, leaks.separates)
        tells = any(look(column) for look in looks)
        assert leaks.may_tell(column) or not tells
        cleared += not leaks.may_tell(column)
        found += tells
    assert min(cleared, found) > 30


def test_distinct_values_are_counted_as_pandas_does():
    rng = np.random.default_rng(1)
    for size in range(12):
        values = rng.choice([0.0, -0.0, np.nan, 1.5, -2], size)
        assert Column("number", values).distinct == pd.Series(values).nunique()


def test_copies_in_a_sparse_table_are_those_that_pandas_finds():
    rng = np.random.default_rng(2)
    X = mostly_zeros(rng, 200, 40)
    X[::17, 30] = np.nan
    X = np.vstack([X, X[:35]])
    expected = pd.DataFrame(X).groupby(list(range(40)), sort=False, dropna=False).ngroup()
    assert copy_numbers(list(X.T)).tolist() == expected.tolist()


@pytest.mark.parametrize("place", [0, 28, 29, 30, 59])
def test_a_batch_number_is_found_in_either_half_of_a_sparse_table(place):
    rng = np.random.default_rng(3)
    X = np.tile(mostly_zeros(rng, 100, 60), (2, 1))
    X[:, place] = np.arange(200) // 100
    assert bookkeeping_column(list(X.T), np.tile(rng.choice([-1.0, 1.0], 100), 2)) == place
