"""One column of cells becomes numbers, dates or categories."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from margincv.data.reading.categories import MARKS, read_categories
from margincv.data.reading.codes import without_codes
from margincv.data.reading.dates import as_days, is_date
from margincv.data.reading.distinct import Context, Distinct, distinct_texts
from margincv.data.reading.grid import Cells
from margincv.data.reading.missing import is_missing_number
from margincv.data.reading.notes import Note
from margincv.data.reading.numbers import parse_number
from margincv.data.reading.quantities import decimal_note, read_dates, read_numbers, within_limits
from margincv.data.reading.spelling import names_identifier
from margincv.data.reading.table import Column

_SAMPLE = 300
# Arrow's own allocator would keep the memory of each cast once it is freed.
_POOL = pa.system_memory_pool()
_COMMONMARKS = pa.array(["NA", "?", "N/A", "n/a", "NULL", "null", "None", "#N/A", "-", ".", "\\N"])


def read_column(cells: Cells, context: Context) -> Column:
    column = (
        _plain_numbers(cells, context) or _plain_dates(cells, context) or _interpret(distinct_texts(cells, context))
    )
    if column.kind != "number":
        return column
    column = within_limits(column, cells, context)
    if column.kind != "number":
        return column
    if not (context.reading.codes or names_identifier(context.name)):
        column = without_codes(column)
    return column if context.kind else _as_ticks(column)


def _plain_numbers(cells: Cells, context: Context) -> Column | None:
    """The quick way, for a column of bare numbers and common missing-value marks."""
    if context.kind not in (None, "number") or pa.types.is_timestamp(cells.type):
        return None
    if not pa.types.is_string(cells.type):
        return _cast(cells) if not pa.types.is_dictionary(cells.type) else None
    remarks: list[Note] = []
    if context.decimal != "point":
        if _holds(cells, "."):
            # It might separate thousands.
            return None
        if context.decimal and _holds(cells, ","):
            cells = pc.replace_substring(cells, ",", ".")
            remarks = [decimal_note("comma")]
    column = _cast(cells)
    if column is None:
        cells = pc.ascii_trim_whitespace(cells)
        marks = pc.is_in(cells, _COMMONMARKS)
        column = _cast(pc.if_else(pc.or_(marks, pc.equal(cells, "").fill_null(True)), None, cells))
        remarks += [MARKS] if pc.any(marks).as_py() else []
    return column and replace(column, remarks=tuple(remarks))


def _holds(cells: Cells, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def _cast(cells: Cells) -> Column | None:
    if cells.type == pa.float64():
        # A copy, since the cells may be the caller's own.
        return Column("number", np.array(cells.to_numpy(zero_copy_only=False)))
    try:
        # Arrow reads to the end of a column before it reports that the first cell is no number.
        cells[:_SAMPLE].cast(pa.float64(), safe=False)
        numbers = pc.cast(cells, pa.float64(), safe=False, memory_pool=_POOL)
    except pa.ArrowInvalid:
        return None
    chunks = numbers.chunks if isinstance(numbers, pa.ChunkedArray) else [numbers]
    return Column("number", np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks]))


def _plain_dates(cells: Cells, context: Context) -> Column | None:
    """The quick way, for stored times and for text such as 2024-01-31 12:00:00."""
    if context.kind not in (None, "date") or context.reading.missing:
        return None
    if pa.types.is_string(cells.type):
        try:
            cells[:_SAMPLE].cast(pa.timestamp("s"))
            cells = cells.cast(pa.timestamp("s"))
        except pa.ArrowInvalid:
            return None
    return Column("date", as_days(pd.DatetimeIndex(cells.to_pandas()))) if pa.types.is_timestamp(cells.type) else None


def _interpret(distinct: Distinct) -> Column:
    kind = distinct.context.kind
    if kind in ("category", "verbatim"):
        return read_categories(distinct)
    sample = [text for text in distinct.texts[:_SAMPLE] if not is_missing_number(text)]
    if kind == "date" or (not kind and 2 * sum(map(is_date, sample)) > len(sample)):
        return read_dates(distinct)
    if kind == "number" or 2 * sum(parse_number(text) is not None for text in sample) >= max(len(sample), 1):
        return read_numbers(distinct)
    return read_categories(distinct)


def _as_ticks(column: Column) -> Column:
    """A 1 or nothing is a tick, which filling in the gaps would turn into a constant."""
    if not (column.has_at_most(1) and 0 < column.missing.mean() < 1):
        return column
    tick = pd.Index(column.shown(np.flatnonzero(~column.missing)[:1]))
    return replace(column, kind="category", values=pd.Categorical.from_codes(np.where(column.missing, -1, 0), tick))
