"""How a user's table was read, and the reading of further rows in the same way."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from margincv.core.arrays import Floats
from margincv.core.errors import Fix, InputError
from margincv.data.features import Features
from margincv.data.preparing.labels import label_values
from margincv.data.preparing.preparation import Preparation
from margincv.data.preparing.unlabelled import matching_features, matching_names
from margincv.data.reading.files import read_grid, type_table
from margincv.data.reading.grid import Grid, text_cells
from margincv.data.reading.libsvm import is_index_name
from margincv.data.reading.notes import quoted
from margincv.data.reading.options import Reading
from margincv.data.reading.quantities import decimal_note
from margincv.data.reading.spelling import spelling_key
from margincv.data.reading.table import Column, Table
from margincv.data.reading.upload import Upload


@dataclass(frozen=True, eq=False)
class Recipe:
    """`blank` is the table without its rows. The label's `threshold`, or else its values' `signs`, give the classes."""

    reading: Reading
    blank: Table
    label: str
    inputs: list[str]
    threshold: float | None
    signs: dict[str, float]

    @classmethod
    def of(cls, prepared: Preparation, reading: Reading, threshold: float | None) -> "Recipe":
        roles = prepared.roles
        label = prepared.table.columns[roles.label]
        signs: dict[str, float] = {}
        if threshold is None:
            by_code = np.empty(label.distinct)
            by_code[label.codes] = prepared.y
            signs = dict(zip(map(spelling_key, label_values(label)), by_code.tolist(), strict=True))
        blank = prepared.table.take(np.empty(0, dtype=np.intp))
        return cls(reading, blank, roles.label, roles.inputs, threshold, signs)

    def read(self, source: Upload | pd.DataFrame) -> Table:
        """With the table's options and column types, but its own sheet and footer."""
        return self.typed(self.grid(source), source.name if isinstance(source, Upload) else self.blank.name)

    def typed(self, grid: Grid, name: str) -> Table:
        shared = self._shared
        if grid.omits_zeros:
            shown = set(grid.names or ())
            omitted = [name for name in self.inputs if name not in shown and is_index_name(name)]
            grid = grid.with_columns(omitted, pa.array(np.zeros(len(grid.lines))))
        if len(grid.cells) == 1:
            # Rows to decide need no label, but a table needs two columns.
            grid = grid.with_columns([""], text_cells(grid.lines.tolist()))
        found = type_table(replace(grid, cells=list(grid.cells)), shared, name)
        names = self.names_in(found)
        kinds = {names[name]: self.blank.columns[name].kind for name in self.inputs if name in names}
        # Only where they differ, since a chosen type would turn a cell that needs mending into a missing value.
        types: dict[str, str] = {
            name: kind for name, kind in kinds.items() if kind == "category" or found.columns[name].kind != kind
        }
        types |= {names[name]: kind for name, kind in self.reading.types.items() if name in names}
        settled = {name: column for name, column in found.columns.items() if name not in types}
        return type_table(replace(grid, cells=list(grid.cells)), replace(shared, types=types), name, settled)

    def grid(self, source: Upload | pd.DataFrame) -> Grid:
        """The cells, not yet understood. Where they do not show their decimal mark, it is the table's."""
        try:
            grid = read_grid(source, self._shared)
        except InputError as error:
            if len(self.inputs) > 1 or error.fix != Fix("delimiter"):
                raise
            grid = read_grid(source, replace(self._shared, delimiter="tab"))
        remarks = [remark for column in self.blank.columns.values() for remark in column.remarks]
        marks = [mark for mark in ("point", "comma") if decimal_note(mark) in remarks]
        return replace(grid, decimal=marks[0]) if len(marks) == 1 else grid

    @property
    def _shared(self) -> Reading:
        """The order of dates and the codes for a missing value are the table's, whatever a few further rows suggest."""
        orders = {column.date_order for column in self.blank.columns.values()} - {None}
        dates = self.reading.dates or (orders.pop() if len(orders) == 1 else None)
        return replace(self.reading, sheet=None, footer=None, types={}, dates=dates, codes="values")

    def names_in(self, table: Table) -> dict[str, str]:
        """For each of our columns, that table's name for it."""
        return matching_names(list(table.columns), list(self.blank.columns), self.label)

    def features(self, table: Table) -> Features:
        return matching_features(table, self.blank, self.label, self.inputs)

    def labels(self, table: Table) -> Floats:
        """−1 or +1, and NaN where a row has no label."""
        name = self.names_in(table).get(self.label)
        if name is None:
            raise InputError(f"The label {quoted(self.label)} is missing", advice="give the table's columns")
        column = table.usable(name)
        if self.threshold is None:
            return self._signs(column)
        if column.kind != "number":
            raise InputError(f"The label {quoted(name)} holds no numbers, as the table's does")
        return np.where(column.missing, np.nan, np.where(column.numbers >= self.threshold, 1.0, -1.0))

    def _signs(self, column: Column) -> Floats:
        values = label_values(column)
        for value in values:
            if spelling_key(value) not in self.signs:
                raise InputError(
                    f"The label {quoted(self.label)} holds {quoted(value)}, which it never does in the table",
                    advice="correct it, or leave those rows out",
                )
        # A tick's other class is the blank, which has the code −1 and so reads the last entry.
        blank = self.signs.get(spelling_key(f"not {values[0]}"), np.nan) if len(values) == 1 else np.nan
        return np.array([*(self.signs[spelling_key(value)] for value in values), blank])[column.codes]
