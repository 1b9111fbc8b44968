"""One column of cells becomes numbers, dates or categories. Each different cell is looked at once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from margincv.arrays import Flags, Floats, Indices
from margincv.data.features import MAX_MAGNITUDE
from margincv.data.notes import Note, quoted
from margincv.data.options import Reading
from margincv.data.reading.dates import as_days, is_date, parse_dates
from margincv.data.reading.grid import Cells
from margincv.data.reading.missing import is_missing_number, missing_categories
from margincv.data.reading.numbers import Written, is_currency, parse_number, shown_marks
from margincv.data.spelling import names_identifier, spelling_key, tidy
from margincv.data.table import Column, Kind

_SAMPLE = 300
_FEW = 10
# Signs that change what the digits mean.
_SCALES = {"%", ":", "k", "m", "mn", "b", "bn"}
# A float cannot tell longer whole numbers apart, and only identifiers have them.
_MAX_WHOLE = 2.0**53

_AS_TYPED = "To read a column as typed, set its type to verbatim."
_RETYPE = "To change that, set the column's type."
_MARKS = Note("Marks such as ? and NA were read as missing values in {}.", _AS_TYPED)
_SPELLINGS = Note("Values that differ only in letter case or a final full stop were merged in {}.", _AS_TYPED)
_STRAYS = Note("Cells that are not numbers or dates, unlike the rest, were read as missing in {}.", _RETYPE)
_MIXED = Note("Numbers are mixed with text in {}, so all were read as categories.", _RETYPE)
_INFINITE = Note("Infinite values were read as missing in {}.")
_UNITS = Note("A currency or unit was taken off the numbers in {}.", _RETYPE)
_PERCENT = Note("Percentages were read as shares of 1 in {}.", _RETYPE)
_CLOCK = Note("Times of day were read as hours in {}.", _RETYPE)
_DECIMAL = "A {} was read as the decimal mark, and the other mark as separating thousands, in {{}}."


@dataclass(frozen=True)
class Context:
    """`kind` is the type that the user chose, and `decimal` the mark that the rest of the table uses."""

    name: str
    lines: Indices
    unit: str
    reading: Reading
    kind: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class _Distinct:
    """A column's different texts, how often each occurs, and which one each row holds."""

    texts: list[str]
    counts: Indices
    rows: Indices
    context: Context

    def blame(self, flags: Flags, why: str) -> str:
        row = int(np.argmax(flags[self.rows]))
        place = f"{self.context.unit} {self.context.lines[row]:,}"
        return f"Column {quoted(self.context.name)} holds {quoted(self.texts[self.rows[row]])} in {place}, {why}."


def read_column(cells: Cells, context: Context) -> Column:
    if pa.types.is_timestamp(cells.type) and context.kind in (None, "date"):
        return Column("date", as_days(pd.DatetimeIndex(cells.to_pandas())))
    values = _plain_numbers(cells, context) if context.kind in (None, "number") else None
    column = _interpret(_distinct(cells, context)) if values is None else Column("number", values)
    if column.kind == "number":
        column = _within_limits(column, cells, context)
    # A 1 or nothing is a tick, which filling in the gaps would turn into a constant.
    if column.kind == "number" and not context.kind and column.has_at_most(1) and 0 < column.missing.mean() < 1:
        ticks = np.where(column.missing, -1, 0)
        return replace(
            column,
            kind="category",
            values=pd.Categorical.from_codes(ticks, pd.Index(column.shown(np.flatnonzero(ticks == 0)[:1]))),
        )
    return column


def _plain_numbers(cells: Cells, context: Context) -> Floats | None:
    """The quick way, for a column whose every cell is a bare number."""
    try:
        if pa.types.is_string(cells.type) and context.decimal != "point":
            if pc.any(pc.match_substring(cells, "." if context.decimal else ",")).as_py():
                return None
            if not context.decimal and pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        # Arrow reads to the end of a column before it reports that the first cell is no number.
        cells[:_SAMPLE].cast(pa.float64(), safe=False)
        return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _distinct(cells: Cells, context: Context) -> _Distinct:
    coded = cells if pa.types.is_dictionary(cells.type) else cells.cast(pa.string()).dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    rows = coded.indices.cast(pa.int64()).fill_null(len(coded.dictionary)).to_numpy()
    declared = {spelling_key(mark) for mark in context.reading.missing}
    texts = [tidy(text or "") for text in (*coded.dictionary.to_pylist(), "")]
    counts = np.bincount(rows, minlength=len(texts))
    for place, text in enumerate(texts):
        if not counts[place] or (declared and spelling_key(text) in declared):
            texts[place] = ""
    return _Distinct(texts, counts, rows, context)


def _interpret(distinct: _Distinct) -> Column:
    kind = distinct.context.kind
    if kind in ("category", "verbatim"):
        return _categories(distinct)
    sample = [text for text in distinct.texts[:_SAMPLE] if not is_missing_number(text)]
    if kind == "date" or (not kind and 2 * sum(map(is_date, sample)) > len(sample)):
        return _dates(distinct)
    if kind == "number" or 2 * sum(parse_number(text) is not None for text in sample) >= max(len(sample), 1):
        return _numbers(distinct)
    return _categories(distinct)


def _numbers(distinct: _Distinct) -> Column:
    context = distinct.context
    parsed = _with_usual_unit([parse_number(text) for text in distinct.texts], distinct)
    numbers = [number for number in parsed if number]
    if not context.kind and len(numbers) <= _FEW and any(n.unit.isalpha() and not is_currency(n.unit) for n in numbers):
        # Such as 2WD and 4WD.
        return _categories(distinct)
    shown = shown_marks(numbers)
    decimal = context.reading.decimal or (None if len(shown) > 1 else next(iter(shown), context.decimal))
    values = np.array([number.value(decimal) if number else np.nan for number in parsed])
    infinite = np.array([text.lstrip("+-−").lower() in ("inf", "infinity") for text in distinct.texts])
    column = _with_strays("number", np.where(infinite, np.inf, values), distinct)
    if column.kind != "number":
        return column
    ambiguous = np.array([bool(number and number.ambiguous) for number in parsed])
    if ambiguous.any() and not decimal:
        why = "where the mark may be a decimal one or separate thousands; set the decimal option to point or comma"
        return replace(column, problem=distinct.blame(ambiguous, why))
    remarks = [{"%": _PERCENT, ":": _CLOCK}.get(unit, _UNITS) for unit in {n.unit for n in numbers} if unit]
    if "comma" in shown or ambiguous.any():
        remarks.append(Note(_DECIMAL.format(decimal or "comma"), "To change that, set the decimal option."))
    return replace(column, remarks=(*column.remarks, *remarks))


def _with_usual_unit(parsed: list[Written | None], distinct: _Distinct) -> list[Written | None]:
    """Drop the numbers in another unit than most: 12 lb among kilograms, or 15 among percentages."""
    units: Counter[str] = Counter()
    for number, count in zip(parsed, distinct.counts.tolist(), strict=True):
        if number:
            units[number.unit] += count
    usual = max(units, key=lambda unit: (is_currency(unit), units[unit]), default="")
    # A bare number among prices is a price, and zero is zero in any unit.
    allowed = {usual} if usual in _SCALES else {usual, ""}
    return [number if number and (number.unit in allowed or number.point == 0) else None for number in parsed]


def _dates(distinct: _Distinct) -> Column:
    chosen = distinct.context.reading.dates
    readings = {order: parse_dates(distinct.texts, order) for order in ([chosen] if chosen else ["dmy", "mdy"])}
    failures = {order: int(np.isnan(days).sum()) for order, days in readings.items()}
    best, *others = sorted(readings, key=failures.__getitem__)
    column = _with_strays("date", readings[best], distinct)
    if others and column.kind == "date" and failures[best] == failures[others[0]]:
        unsure = np.abs(readings["dmy"] - readings["mdy"]) > 0
        if unsure.any():
            why = "which may have the day or the month first; set the dates option to dmy or mdy"
            return replace(column, problem=distinct.blame(unsure, why))
    return column


def _with_strays(kind: Kind, values: Floats, distinct: _Distinct) -> Column:
    """Settle what the cells that gave no value mean. Words are gaps, but "<0.5" is a value that we would lose."""
    context = distinct.context
    stray = np.isnan(values)
    stray[stray] = [not is_missing_number(distinct.texts[k]) for k in np.flatnonzero(stray)]
    column = Column(kind, values[distinct.rows], (_STRAYS,) if stray.any() else ())
    if context.kind or not stray.any():
        return column
    share = distinct.counts[stray].sum() / distinct.counts[stray | ~np.isnan(values)].sum()
    measured = len(np.unique(values[~np.isnan(values)])) > _FEW and (stray.sum() <= 5 or share <= 0.1)
    if names_identifier(context.name) or not (measured or share <= 0.02):
        categories = _categories(distinct)
        return replace(categories, remarks=(*categories.remarks, _MIXED)) if share < 0.5 else categories
    stray[stray] = [bool(re.search(r"\d", distinct.texts[k])) for k in np.flatnonzero(stray)]
    why = f"which is not a {kind} like the rest; correct it, or set the column's type to {kind} to count it as missing"
    return replace(column, problem=distinct.blame(stray, why)) if stray.any() else column


def _within_limits(column: Column, cells: Cells, context: Context) -> Column:
    values = column.numbers
    marks = [number.value(context.decimal) for number in map(parse_number, context.reading.missing) if number]
    if marks:
        values = np.where(np.isin(values, marks), np.nan, values)
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) < _MAX_WHOLE:
        return replace(column, values=values)
    distinct = _distinct(cells, context)
    if not context.kind and all(text.isdigit() for text in distinct.texts if text):
        return _categories(distinct)
    infinite = np.isinf(values)
    huge = np.zeros(len(distinct.texts), dtype=bool)
    huge[distinct.rows[~infinite & (np.abs(values) > MAX_MAGNITUDE)]] = True
    why = f"but values must be within ±{MAX_MAGNITUDE:g}; correct it"
    remarks = (*column.remarks, _INFINITE) if infinite.any() else column.remarks
    problem = distinct.blame(huge, why) if huge.any() else column.problem
    return Column("number", np.where(infinite, np.nan, values), remarks, problem)


def _categories(distinct: _Distinct) -> Column:
    verbatim = distinct.context.kind == "verbatim"
    spellings = set(distinct.texts)
    marks = {""} if verbatim else missing_categories(spellings)
    keys = {text: text if verbatim else spelling_key(text) for text in spellings - marks}
    if len(set(keys.values())) == 1:
        # If letter case is all that varies, as in the genotypes AA, Aa and aa, it is meant.
        keys = {text: text for text in keys}
    levels = _commonest_spellings(distinct.texts, distinct.counts.tolist(), keys)
    code = {key: place for place, key in enumerate(levels)}
    codes = np.array([code[keys[text]] if text in keys else -1 for text in distinct.texts])
    remarks = (_MARKS,) * (marks != {""}) + (_SPELLINGS,) * (len(levels) < len(keys))
    names = pd.Index(list(levels.values()), dtype="str")
    return Column("category", pd.Categorical.from_codes(codes[distinct.rows], names), remarks)


def _commonest_spellings(texts: Sequence[str], counts: Sequence[int], keys: dict[str, str]) -> dict[str, str]:
    """By key, in sorted order."""
    totals: Counter[str] = Counter()
    for text, count in zip(texts, counts, strict=True):
        totals[text] += count
    rising = sorted(keys, key=lambda text: (keys[text].casefold(), totals[text], text))
    return {keys[text]: text for text in rising}
