"""Single rows of a table. Only the visitor's own page shows these; a report never does."""

from collections.abc import Iterable
from itertools import chain, islice

import numpy as np
import pandas as pd

from margincv.arrays import Flags, Indices
from margincv.data.dataset import Dataset
from margincv.display import number
from margincv.evaluation import Evaluation

_ROWS = 8
FIRST_INPUTS = 8

_Column = tuple[str, Iterable[object]]


def first_rows(data: Dataset) -> pd.DataFrame:
    """A glimpse of the table: its label and its first inputs."""
    rows = np.arange(min(len(data), _ROWS))
    return _table(
        [("Row", data.numbered(rows)), (data.label, _classes(data, data.y[rows] > 0))], data, rows, FIRST_INPUTS
    )


def worst_rows(result: Evaluation) -> pd.DataFrame:
    """The rows with the least held-out margins, with their first few columns."""
    data, held_out = result.data, result.run.folds.held_out
    worst = np.argsort(held_out.margins, kind="stable")[:_ROWS]
    rows = held_out.rows[worst]
    verdicts: list[_Column] = [
        ("Row", data.numbered(rows)),
        ("Actual", _classes(data, data.y[rows] > 0)),
        ("Predicted", _classes(data, ~np.signbit(held_out.scores[worst]))),
        ("Held-out margin", [number(margin) for margin in held_out.margins[worst]]),
        ("Fold", held_out.split_of[worst] + 1),
    ]
    return _table(verdicts, data, rows, 2)


def _table(leading: list[_Column], data: Dataset, rows: Indices, inputs: int) -> pd.DataFrame:
    """Names may repeat, since an input can be called "Row"."""
    features = data.features
    numbers = ((name, features.numbers[rows, k]) for k, name in enumerate(features.numeric))
    categories = ((name, column[rows]) for name, column in features.categories.items())
    values = [(name, list(map(_cell, cells))) for name, cells in islice(chain(numbers, categories), inputs)]
    names, columns = zip(*leading, *values, strict=True)
    return pd.DataFrame(list(zip(*columns, strict=True)), columns=list(names), dtype=object)


def _classes(data: Dataset, positive: Flags) -> list[str]:
    return [str(data.classes[flag]) for flag in positive.tolist()]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.6g}" if abs(value) >= 100 else number(value)
    return str(value)
