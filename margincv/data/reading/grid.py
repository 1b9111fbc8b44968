"""What each format hands to the shared layer: cells, not yet understood."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import pyarrow as pa

from margincv.core.arrays import Indices
from margincv.data.reading.notes import Note
from margincv.data.reading.spelling import tidy

# An Arrow array: text, unless the format stores types.
Cells = Any
_WRAPPED = re.compile(r"""'([^']*)'|="([^"]*)"|'([-+]?[\d.,]+)""")


@dataclass(frozen=True, eq=False)
class Grid:
    """`lines` are the rows' places in the file. `names` is None unless the format itself holds them.

    `ragged` holds, by line, the rows that had another number of cells. `decimal` is the mark to assume
    where no number shows it. `levels` are the declared levels of columns, by name, and
    `categorical` the columns that are stored as categories. `label` and `group` name the columns to which the file
    gives those roles, and `unused` those that it says are no inputs. `unmerged` is `cells` without the copies that
    fill a workbook's merged cells. A format that `omits_zeros` does not show a column that holds nothing else.
    """

    cells: list[Cells]
    lines: Indices
    unit: str = "row"
    names: list[str] | None = None
    ragged: Mapping[int, list[str]] = field(default_factory=dict)
    decimal: str | None = None
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    categorical: frozenset[str] = frozenset()
    notes: tuple[Note, ...] = ()
    label: str | None = None
    group: str | None = None
    unused: frozenset[str] = frozenset()
    unmerged: list[Cells] | None = None
    omits_zeros: bool = False

    def with_columns(self, names: Sequence[str], cells: Cells) -> "Grid":
        """With further columns, which all hold these cells."""
        return replace(self, cells=[*self.cells, *[cells] * len(names)], names=[*(self.names or ()), *names])


def cell_text(cell: str | None) -> str:
    """Tidied, and without the wrapping that some exports put round a value: 'x', ="x" or '12."""
    text = tidy(cell or "")
    wrapped = _WRAPPED.fullmatch(text) if text.startswith(("'", '="')) else None
    return text if wrapped is None else wrapped[wrapped.lastindex or 0].strip()


def text_cells(values: Iterable[object]) -> Cells:
    """Python values of mixed types, written so that the shared layer reads them back exactly."""
    return pa.array(map(_text, values), pa.string())


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace") or None
    if isinstance(value, timedelta):
        value = value / timedelta(hours=1)
    if not isinstance(value, float):
        return str(value)
    text = repr(float(value)).removesuffix(".0")
    # A fourth decimal keeps a stored 1.234 from looking like a thousands point.
    return f"{text}0" if text[-4:-3] == "." else text
