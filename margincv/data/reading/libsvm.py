"""LIBSVM's sparse text: a label, then index:value pairs. A pair that is left out is 0."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from margincv.core.errors import InputError
from margincv.data.limits import MAX_ROWS, check_shape
from margincv.data.reading.grid import Cells, Grid
from margincv.data.reading.text import count_lines

_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROW = re.compile(rb"\s*%s(?:\s+qid:\d+)?(?:\s+\d{1,9}:%s)*+\s*" % (_NUMBER, _NUMBER))
_TIME = re.compile(rb"\d{1,3}:[0-5]\d")


def is_libsvm(content: bytes) -> bool:
    """Most of the first lines are rows, and they have pairs that are not times such as 8:10."""
    lines = list(_uncommented(content[: 2**20]).values())[:20]
    rows = [line.split()[1:] for line in lines if _ROW.fullmatch(line)]
    if 2 * len(rows) < len(lines) or not any(rows):
        return False
    like_times = len(set(map(len, rows))) == 1 and all(_TIME.fullmatch(pair) for row in rows for pair in row)
    # Equally long rows of LIBSVM have every index, from the first on.
    return not like_times or all(row[0].startswith(b"1:") for row in rows)


def is_index_name(name: str) -> bool:
    """Whether `read_libsvm` could have given an input this name."""
    return bool(re.fullmatch(r"x\d+", name))


def read_libsvm(content: bytes) -> Grid:
    from sklearn.datasets import load_svmlight_file

    if (line_count := count_lines(content)) > MAX_ROWS:
        check_shape(line_count, 1)
    lines = _uncommented(content)
    indices = [int(index) for line in lines.values() for index in re.findall(rb"\s(\d{1,18}):\S*\s*$", line[-80:])]
    check_shape(len(lines), max(indices, default=0))
    try:
        rows = io.BytesIO(b"\n".join(lines.values()))
        inputs, labels, queries = load_svmlight_file(rows, zero_based=True, query_id=True)
    except (ValueError, OverflowError) as error:
        place = next((place for place, line in lines.items() if not _is_row(line)), 1)
        raise InputError(
            f"Line {place:,} of the LIBSVM file is cut off, or is not a label and then index:value pairs in rising "
            "order; mend or remove it."
        ) from error
    check_shape(inputs.shape[0], inputs.shape[1] - 1)
    first = 0 if (inputs.indices == 0).any() else 1
    names = ["label", *(f"x{index}" for index in range(first, inputs.shape[1]))]
    cells = [pa.array(labels), *_dense_columns(inputs.tocsc(), first)]
    grid = Grid(cells, np.array(list(lines), dtype=np.intp), "line", names, label="label", omits_zeros=True)
    if not len(queries):
        return grid
    if lacking := [place for place, line in lines.items() if b"qid:" not in line]:
        raise InputError(f"Line {lacking[0]:,} of the LIBSVM file has no qid, unlike others; mend or remove it.")
    return replace(grid.with_columns(["qid"], pa.array(queries)), categorical=frozenset({"qid"}), group="qid")


def _dense_columns(matrix: Any, first: int) -> Iterator[Cells]:
    """Each in memory of its own, which is freed once the column is read."""
    for start, stop in pairwise(matrix.indptr[first:]):
        column = np.zeros(matrix.shape[0])
        column[matrix.indices[start:stop]] = matrix.data[start:stop]
        yield pa.array(column)


def _uncommented(content: bytes) -> dict[int, bytes]:
    lines = (line.partition(b"#")[0] for line in content.splitlines())
    return {place: line for place, line in enumerate(lines, 1) if line.strip()}


def _is_row(line: bytes) -> bool:
    if not _ROW.fullmatch(line):
        return False
    indices = [int(index) for index in re.findall(rb"\s(\d+):", line)]
    return indices == sorted(set(indices))
