"""Any source in, a typed table out. The format is told from the content, whatever the file is called."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from margincv.core.errors import Fix, InputError
from margincv.data.limits import check_shape
from margincv.data.reading.archives import unpack
from margincv.data.reading.body import find_body
from margincv.data.reading.columns import read_column
from margincv.data.reading.delimited import read_delimited
from margincv.data.reading.distinct import Context
from margincv.data.reading.grid import Cells, Grid, cell_text
from margincv.data.reading.libsvm import is_libsvm, read_libsvm
from margincv.data.reading.notes import Note, listed
from margincv.data.reading.numbers import parse_number, shown_marks
from margincv.data.reading.options import Reading
from margincv.data.reading.packages import find_package, read_package
from margincv.data.reading.parquet import is_parquet, read_parquet
from margincv.data.reading.records import JSON, read_json
from margincv.data.reading.spelling import spelling_key, tidy
from margincv.data.reading.table import Column, Table, find_column
from margincv.data.reading.text import as_utf8
from margincv.data.reading.typed import read_frame
from margincv.data.reading.upload import Upload
from margincv.data.reading.weka import ARFF, read_arff
from margincv.data.reading.workbook import WORKBOOK, list_sheets, read_workbook
from margincv.runtime.threads import map_parts

# What pandas calls an exported index when it reads or writes one.
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?|__index_level_\d+__)?")


def read_table(source: Upload | pd.DataFrame, reading: Reading) -> Table:
    name = source.name if isinstance(source, Upload) else "Your data"
    grid = read_grid(source, reading)
    # Frees a file's bytes, unless the caller holds on to them.
    del source
    return type_table(grid, reading, name)


def read_grid(source: Upload | pd.DataFrame, reading: Reading) -> Grid:
    """The rows of data, with a name or "" for each column."""
    grid = _from_frame(source, reading) if isinstance(source, pd.DataFrame) else _by_format(source.content, reading)
    if grid.names is None:
        grid = find_body(grid, reading)
    if not len(grid.lines):
        raise InputError("The table has no row of data; it may be cut off.")
    check_shape(len(grid.lines), len(grid.cells))
    return grid


def type_table(grid: Grid, reading: Reading, name: str, known: Mapping[str, Column] | None = None) -> Table:
    """Empties `grid`, so that each column's text is freed once it is read. The `known` columns are not read again."""
    headings = ["" if _UNNAMED.fullmatch(heading) else tidy(heading) for heading in grid.names or ()]
    used = [k for k, cells in enumerate(grid.cells) if headings[k] or not _is_blank(cells)]
    names, renamed = _unique_names([headings[k] for k in used])
    places = dict(zip(names, used, strict=True))
    kinds = {find_column(wanted, places): kind for wanted, kind in reading.types.items()}
    context = Context("", grid.lines, grid.unit, reading, decimal=reading.decimal or _decimal_mark(grid))

    def read(name: str) -> Column:
        if known and name in known:
            return known[name]
        place = places[name]
        stored = (grid.names or [])[place]
        levels = grid.levels.get(stored, ())
        kind = kinds.get(name, "verbatim" if levels else "category" if stored in grid.categorical else None)
        cells = grid.cells[place]
        grid.cells[place] = None
        column = read_column(cells, replace(context, name=name, kind=kind))
        return replace(column, levels=_declared(levels, column), named=bool(headings[place]) or not any(headings))

    columns = dict(zip(names, map_parts(read, names, len(grid.lines)), strict=True))
    if len(columns) < 2:
        raise InputError(
            f"From {grid.unit} {grid.lines[0]:,} on, the table has {'one' if columns else 'no'} column, but it needs "
            "a label and at least one input",
            Fix("delimiter"),
            "set the delimiter option or, if each row sits in one cell, split it",
        )
    final: dict[str | None, str] = {(grid.names or [])[place]: name for name, place in places.items()}
    return Table(
        name,
        columns,
        grid.lines,
        grid.unit,
        grid.notes + renamed,
        headed=any(headings),
        declared_label=final.get(grid.label),
        declared_group=final.get(grid.group),
        declared_unused=frozenset(final[stored] for stored in grid.unused if stored in final),
    )


def sheet_names(file: Upload) -> tuple[str, ...]:
    """Empty unless the file is a workbook."""
    content = unpack(file.content).content
    return list_sheets(content) if content.startswith(WORKBOOK) else ()


def _refuse_sheet(reading: Reading) -> None:
    if reading.sheet:
        raise InputError(
            f"The sheet {reading.sheet!r} was chosen, but only a workbook has sheets", Fix("sheet"), "leave it out"
        )


def _from_frame(frame: pd.DataFrame, reading: Reading) -> Grid:
    _refuse_sheet(reading)
    return read_frame(frame)


def _by_format(packed: bytes, reading: Reading) -> Grid:
    content, catalog = unpack(packed)
    if content.startswith(WORKBOOK):
        return read_workbook(content, reading.sheet)
    _refuse_sheet(reading)
    if is_parquet(content):
        return read_parquet(content)
    if package := find_package(content):
        return read_package(package, content, catalog, reading)
    text, notes = as_utf8(content, reading.encoding)
    if not re.search(rb"\S", text):
        raise InputError("The file is empty from line 1 on; choose one that holds a table.")
    if ARFF.match(text):
        grid = read_arff(text)
    elif not reading.delimiter and JSON.match(text):
        grid = read_json(text)
    elif not reading.delimiter and is_libsvm(text):
        grid = read_libsvm(text)
    else:
        grid = read_delimited(text, reading.delimiter)
    return replace(grid, notes=notes)


def _is_blank(cells: Cells) -> bool:
    def blank(some: Cells) -> bool:
        return not any(str(cell).strip() for cell in some.drop_null().unique().to_pylist())

    return blank(cells[:20]) and blank(cells)


def _unique_names(headings: list[str]) -> tuple[list[str], tuple[Note, ...]]:
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for place, heading in enumerate(headings):
        name = stem = heading or f"column {place}"
        while name in names:
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        names[name] = None
    note = Note(f"Several columns were named {listed(uses)}, so the later ones were numbered.")
    return list(names), (note,) if uses else ()


def _decimal_mark(grid: Grid) -> str | None:
    """The mark that the first rows' numbers agree on."""
    marks: set[str] = set()
    for cells in grid.cells[:200]:
        if pa.types.is_string(cells.type):
            numbers = [parse_number(cell_text(cell)) for cell in cells[:50].to_pylist() if cell]
            if 2 * numbers.count(None) < len(numbers):
                marks |= shown_marks(numbers)
    return marks.pop() if len(marks) == 1 else grid.decimal


def _declared(levels: tuple[str, ...], column: Column) -> tuple[str, ...]:
    """A file's list of levels has no place for an empty cell, so it holds only for a column without one."""
    complete = column.kind == "category" and not column.missing.any()
    return tuple(sorted(dict.fromkeys(map(tidy, levels)), key=spelling_key)) if levels and complete else ()
