"""Grows a tree for gradient boosting: best leaf first, on columns cut into at most 255 bins.

A histogram has a row for each bin of each column, holding the sums of the gradient, the curvature and the rows.
Only the smaller child's is counted; the larger child's is its parent's less that.
"""

import numpy as np

from margincv.arrays import Floats, Indices
from margincv.learners.compiled import add_row, compiled
from margincv.learners.trees.exact import partition
from margincv.learners.trees.nodes import COLUMN, HIGH, LEFT, LOW, Codes

MAX_BINS = 255
# As in HistGradientBoostingClassifier: a leaf with less would take a wild Newton step.
_MIN_CURVATURE = 1e-3
# So many columns' histograms fit the processor's cache.
_COLUMNS_AT_ONCE = 16


@compiled
def cut_into_bins(ranks: Codes, span: int) -> tuple[Codes, Codes, Indices]:
    """Bins of about equal numbers of rows: each row's bins, the ranks around each bin's top, and where each
    column's bins start in a histogram.
    """
    columns, rows = ranks.shape
    bins, edges = np.empty((rows, columns), np.uint8), np.zeros((columns, MAX_BINS, 2), np.int32)
    starts, counts = np.zeros(columns + 1, np.intp), np.empty(span, np.intp)
    for column in range(columns):
        distinct = current = passed = previous = 0
        for rank in range(span):
            counts[rank] = 0
        for rank in ranks[column]:
            distinct += counts[rank] == 0
            counts[rank] += 1
        mark = 1
        for rank in range(span):
            if counts[rank]:
                if passed and (distinct <= MAX_BINS or passed * MAX_BINS >= mark * rows):
                    edges[column, current, 0], edges[column, current, 1] = previous, rank
                    current, mark = current + 1, passed * MAX_BINS // rows + 1
                passed, previous, counts[rank] = passed + counts[rank], rank, current
        for row in range(rows):
            bins[row, column] = counts[ranks[column, row]]
        starts[column + 1] = starts[column] + current + 1
    return bins, edges, starts


@compiled
def grow(
    bins: Codes, ranks: Codes, edges: Codes, offsets: Indices, sums: Floats, histograms: Floats, min_rows: int,
    rate: float, raw: Floats,
) -> tuple[Codes, Floats]:  # fmt: skip
    """A tree with at most as many leaves as there are `histograms`, whose values are also added to `raw`.

    `sums` holds each row's descent direction, its curvature, 1 and 0.
    """
    most, order, spare = 2 * len(histograms) - 1, np.empty(len(raw), np.intp), np.empty(len(raw), np.intp)
    for row in range(len(raw)):
        order[row] = row
    nodes, values, gains = np.zeros((most, 4), np.int32), np.zeros(most), np.zeros(most)
    starts, stops, held = np.zeros(most, np.intp), np.zeros(most, np.intp), np.zeros(most, np.intp)
    count, stops[0] = 1, len(raw)
    _count(bins, offsets, order, sums, histograms[0])
    gains[0] = _best_cut(histograms[0], offsets, edges, min_rows, nodes[0])
    while count < most:
        node = 0
        for other in range(count):
            node = other if gains[other] > gains[node] else node
        if gains[node] <= 0:
            break
        start, stop = starts[node], stops[node]
        middle = start + partition(ranks[nodes[node, COLUMN]], nodes[node, LOW], order[start:stop], spare)
        starts[count], stops[count], starts[count + 1], stops[count + 1] = start, middle, middle, stop
        small, large = (count, count + 1) if middle - start < stop - middle else (count + 1, count)
        nodes[node, LEFT], gains[node], count = count, 0.0, count + 2
        if count < most and stops[large] - starts[large] >= 2 * min_rows:
            held[small], held[large] = count // 2, held[node]
            _count(bins, offsets, order[starts[small] : stops[small]], sums, histograms[held[small]])
            _subtract(histograms[held[large]].reshape(-1), histograms[held[small]].reshape(-1))
            for child in (small, large):
                if stops[child] - starts[child] >= 2 * min_rows:
                    gains[child] = _best_cut(histograms[held[child]], offsets, edges, min_rows, nodes[child])
    for node in range(1, count):
        if not nodes[node, LEFT]:
            values[node] = _step(order[starts[node] : stops[node]], sums, rate, raw)
    return nodes[:count], values[:count]


@compiled
def _count(bins: Codes, offsets: Indices, rows: Indices, sums: Floats, histogram: Floats) -> None:
    cells = histogram.reshape(-1)
    for cell in range(len(cells)):
        cells[cell] = 0.0
    for first in range(0, bins.shape[1], _COLUMNS_AT_ONCE):
        last = min(first + _COLUMNS_AT_ONCE, bins.shape[1])
        for place in range(len(rows)):
            row = np.uint64(rows[place])
            for column in range(np.uint64(first), np.uint64(last)):
                add_row(histogram, offsets[column] + bins[row, column], sums, rows[place])


@compiled
def _subtract(cells: Floats, part: Floats) -> None:
    for cell in range(len(cells)):
        cells[cell] -= part[cell]


@compiled
def _best_cut(histogram: Floats, offsets: Indices, edges: Codes, min_rows: int, node: Codes) -> float:
    """Write the best cut into `node`, and return its fall in the second-order loss: 0 if there is none."""
    pull = curvature = rows = best = 0.0
    for place in range(offsets[1]):
        pull, curvature, rows = pull + histogram[place, 0], curvature + histogram[place, 1], rows + histogram[place, 2]
    for column in range(len(edges)):
        part = histogram[offsets[column] : offsets[column + 1]]
        left_pull = left_curvature = left_rows = 0.0
        for place in range(len(part) - 1):
            left_pull += part[place, 0]
            left_curvature += part[place, 1]
            left_rows += part[place, 2]
            right_curvature = curvature - left_curvature
            lean, spread = left_pull * curvature - pull * left_curvature, left_curvature * right_curvature
            if (
                (lean * lean > best * spread)
                & (min(left_rows, rows - left_rows) >= min_rows)
                & (min(left_curvature, right_curvature) >= _MIN_CURVATURE)
            ):
                # The allowance keeps rounding from passing for a gain, as it would in an empty bin.
                best = lean * lean / spread * (1 + 1e-10)
                node[COLUMN], node[LOW], node[HIGH] = column, edges[column, place, 0], edges[column, place, 1]
    gain = best / curvature if best else 0.0
    return gain if gain * curvature > 1e-12 * pull * pull else 0.0


@compiled
def _step(rows: Indices, sums: Floats, rate: float, raw: Floats) -> float:
    pull = curvature = 0.0
    for row in rows:
        pull, curvature = pull + sums[row, 0], curvature + sums[row, 1]
    value = rate * pull / curvature
    for row in rows:
        raw[row] += value
    return value
