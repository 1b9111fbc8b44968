"""What each format hands to the shared layer: cells, not yet understood."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import pyarrow as pa

from margincv.arrays import Indices
from margincv.data.notes import Note

# An Arrow array: text, unless the format stores types.
Cells = Any


@dataclass(frozen=True, eq=False)
class Grid:
    """`lines` are the rows' places in the file. `names` is None unless the format itself holds them.

    `ragged` holds, by line, the rows that had another number of cells. `decimal` is the mark to assume
    where no number shows it. `levels` are the declared levels of columns, by name.
    """

    cells: list[Cells]
    lines: Indices
    unit: str = "row"
    names: list[str] | None = None
    ragged: Mapping[int, list[str]] = field(default_factory=dict)
    decimal: str | None = None
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def text_cells(values: Iterable[object]) -> Cells:
    """Python values of mixed types, written so that the shared layer reads them back exactly."""
    return pa.array(map(_text, values), pa.string())


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, timedelta):
        value = value / timedelta(hours=1)
    if not isinstance(value, float):
        return str(value)
    text = repr(float(value)).removesuffix(".0")
    # A fourth decimal keeps a stored 1.234 from looking like a thousands point.
    return f"{text}0" if text[-4:-3] == "." else text
