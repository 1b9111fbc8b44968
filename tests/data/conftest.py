import csv
import io

import numpy as np
import pandas as pd
import pytest

import margincv
from margincv.data.reading.upload import Upload


@pytest.fixture
def read():
    """read(text, bytes or rows, **options) loads them as an upload."""

    def read(content, **options):
        if isinstance(content, list):
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(content)
            content = text.getvalue()
        return margincv.load(Upload("table", content.encode() if isinstance(content, str) else content), **options)

    return read


@pytest.fixture
def clinic():
    """A clean table with every type of column."""
    rng, n = np.random.default_rng(0), 60
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 80, n),
            "income": rng.lognormal(8, 1, n).round(2),
            "change": rng.normal(0, 2, n).round(3),
            "share": rng.random(n).round(3),
            "seen": (pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(0, 600, n), unit="D")).date,
            "site": rng.choice(["Zürich", "New York, NY", "None"], n),
        }
    )
    table["outcome"] = np.where(table["change"] + rng.normal(0, 1.5, n) > 0, "well", "ill")
    table.loc[[3, 9], "change"] = np.nan
    table.loc[5, "site"] = None
    return table


@pytest.fixture
def measurements():
    """measurements(n) is four columns that say a little about `y`."""

    def measurements(n, seed=0):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.normal(size=(n, 4)).round(4), columns=list("abcd"))
        return table.assign(y=np.where(table["a"] + rng.normal(0, 1.5, n) > 0, "yes", "no"))

    return measurements
