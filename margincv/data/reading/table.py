"""A table as it was read: typed columns, before any of them has a role."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from margincv.core.arrays import Flags, Floats, Indices
from margincv.core.errors import InputError
from margincv.data.features import Features
from margincv.data.reading.notes import Note, Problem
from margincv.data.reading.spelling import find_name
from margincv.runtime.threads import map_parts

Kind = Literal["number", "date", "category"]
_TILE_ROWS = 4096
_TILE_COLUMNS = 64


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers and dates (days since 1970) are floats with NaN for a missing value.

    `remarks` say how the cells were read, with {} for the column's name. `problem` is why the values cannot
    be trusted: an error only if the column is used. `levels` were declared by the file. `missing_codes` are
    the numbers, such as −999, that were found to mean a missing value.
    """

    kind: Kind
    values: "Floats | pd.Categorical[Any]"
    remarks: tuple[Note, ...] = ()
    problem: Problem | None = None
    levels: tuple[str, ...] = ()
    named: bool = True
    missing_codes: tuple[float, ...] = ()
    # Whether its dates showed that the day or the month comes first: "dmy" or "mdy".
    date_order: str | None = None

    @property
    def numbers(self) -> Floats:
        """The values, or for categories their codes."""
        if isinstance(self.values, pd.Categorical):
            return np.where(self.values.codes < 0, np.nan, self.values.codes)
        return self.values

    @cached_property
    def missing(self) -> Flags:
        return np.asarray(pd.isna(self.values))

    @cached_property
    def codes(self) -> Indices:
        """Numbers the values that occur from 0, in sorted order; a missing one is −1."""
        return pd.factorize(self.numbers, sort=True)[0]

    @cached_property
    def distinct(self) -> int:
        """How many different values there are. Zeros are counted apart, which is quick on a sparse column."""
        numbers = self.numbers
        others = numbers[numbers != 0]
        return int(np.count_nonzero(~np.isnan(np.unique(others)))) + (len(others) < len(numbers))

    def has_at_most(self, count: int) -> bool:
        """Whether there are at most `count` different values. The first rows mostly settle it."""
        first = self.values[: 2 * count + 10]
        start = first.codes[first.codes >= 0] if isinstance(first, pd.Categorical) else first[~np.isnan(first)]
        return len(set(start.tolist())) <= count and self.distinct <= count

    def take(self, rows: Indices | slice) -> "Column":
        return replace(self, values=self.values[rows])

    def without(self, codes: tuple[float, ...]) -> "Column":
        """With these numbers as missing values."""
        return replace(self, values=np.where(np.isin(self.numbers, codes), np.nan, self.numbers), missing_codes=codes)

    def shown(self, rows: Indices) -> list[str]:
        """Cells as people would write them."""
        if self.kind == "number":
            return [f"{value + 0.0:.15g}" for value in self.values[rows]]
        return [str(value).removesuffix(" 00:00:00") for value in self.take(rows).series()]

    def series(self) -> pd.Series:
        if self.kind == "date":
            return pd.Series(pd.to_datetime(np.round(self.numbers * 86_400), unit="s"))
        return pd.Series(self.values)


@dataclass(frozen=True, eq=False)
class Table:
    """`lines` are the rows' places in the file, which calls them `unit`: "line" or "row".

    `declared_label` and `declared_group` are the columns to which the file itself gives those roles, and
    `declared_unused` those that it says are no inputs.
    """

    name: str
    columns: Mapping[str, Column]
    lines: Indices
    unit: str = "row"
    notes: tuple[Note, ...] = ()
    declared_label: str | None = None
    declared_group: str | None = None
    declared_unused: frozenset[str] = frozenset()
    # Whether the file names its columns.
    headed: bool = True

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def take(self, rows: Indices) -> "Table":
        if len(rows) == len(self):
            return self
        return replace(self, columns={n: c.take(rows) for n, c in self.columns.items()}, lines=self.lines[rows])

    def usable(self, name: str) -> Column:
        column = self.columns[name]
        if column.problem:
            raise InputError(*column.problem)
        return column

    def features(self, names: list[str]) -> Features:
        columns = {name: self.usable(name).values for name in names}
        categories = {name: values for name, values in columns.items() if isinstance(values, pd.Categorical)}
        numeric = tuple(name for name in names if name not in categories)
        numbers = np.empty((len(self), len(numeric)))

        # In tiles, because filling whole columns of a row-major matrix misses the cache on every value.
        def fill(start: int) -> None:
            rows = slice(start, start + _TILE_ROWS)
            for first in range(0, len(numeric), _TILE_COLUMNS):
                part = slice(first, first + _TILE_COLUMNS)
                # Adding 0 turns −0 into 0.
                np.add(np.array([columns[name][rows] for name in numeric[part]]).T, 0.0, out=numbers[rows, part])

        map_parts(fill, range(0, len(self), _TILE_ROWS), len(self))
        given = pd.concat([pd.DataFrame(numbers, columns=list(numeric), copy=False), pd.DataFrame(categories)], axis=1)
        dates = tuple(name for name in numeric if self.columns[name].kind == "date")
        return Features(given, numeric, numbers, categories, dates)


def find_column(wanted: str, columns: Mapping[str, object]) -> str:
    """A column by its name or, failing that, by its place: from 0, or from −1 at the end."""
    names = list(columns)
    if wanted not in columns and wanted in map(str, range(-len(names), len(names))):
        return names[int(wanted)]
    return find_name("column", wanted, names)
