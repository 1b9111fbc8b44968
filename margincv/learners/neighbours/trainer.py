"""KNeighborsClassifier's vote. A training set of fewer than k rows lets them all vote.

One search of the whole table gives each row a shortlist. A training set's own scaling moves distances only so
far, so its nearest rows are usually provably on the shortlist; where they are not, it makes its own search.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.core.parameters import Params
from margincv.data.features import Features
from margincv.learners.base import Models, Trainer
from margincv.learners.neighbours import loops
from margincv.learners.neighbours.search import Nearest, ProductSearch, TreeSearch, blocks, index
from margincv.learners.outputs import Outputs, stack
from margincv.learners.preprocessing import Design
from margincv.measures.fits import FitFacts
from margincv.resampling.splits import WHOLE, Split, training_weights
from margincv.runtime import progress

_MOST_SHORTLISTED = 1 << 23


class _ScaledTable:
    """A training set's preprocessing, and the table under it, without the columns that it never saw."""

    def __init__(self, design: Design, counts: Floats) -> None:
        self._scaling = design.scaling(counts[None])
        self.fill = self._scaling.fill[0]
        self.gain = self._scaling.gain[0]
        self.seen = self.gain != 0
        self.table = self.transform(design.matrix)
        # More than rounding can move a distance.
        self.rounding = 1e-14 * float(np.linalg.norm(self.table))

    def transform(self, encoded: Floats) -> Floats:
        scaled = self._scaling.apply(0, encoded)
        if self.seen.any() and not self.seen.all():
            scaled = scaled[:, self.seen]
        return np.require(scaled, requirements=["C", "W"])


class NeighbourTrainer(Trainer):
    def __init__(self, design: Design, params: Params, seed: int) -> None:
        n = len(design.data)
        self.design = design
        self.params = params
        self.threaded = design.matrix.size > 20_000
        self.whole = _ScaledTable(design, np.ones(n))
        search = index(self.whole.table)
        length = min(3 * params["n_neighbors"] + 10, n, _MOST_SHORTLISTED // n)
        self.shortlists = np.empty((n, length), np.intp)
        self.distances = np.empty((n, length))

        def list_nearest(rows: Indices) -> None:
            squares, places = search.nearest(self.whole.table[rows], length)
            order = squares.argsort(axis=1) + length * np.arange(len(squares))[:, None]
            self.shortlists[rows] = places.take(order)
            self.distances[rows] = np.sqrt(squares.take(order))

        tour = search.tour()
        with progress.part(0, 0, 1):
            self.run(list_nearest, [tour[part] for part in blocks(n, length)], lambda _: None, threaded=self.threaded)

    def fit(self, splits: Sequence[Split]) -> Models:
        return _NeighbourModels(self, splits)


class _NeighbourModels(Models):
    """The one fit of a batch."""

    def __init__(self, shared: NeighbourTrainer, splits: Sequence[Split]) -> None:
        self.design = shared.design
        self.splits = splits
        self.facts = [FitFacts()]
        self._shared = shared
        (self._counts,) = training_weights(splits, len(self.design.data))
        self._k = min(shared.params["n_neighbors"], int(self._counts.sum()))
        same_scaling = self.design.fixed or splits[0] is WHOLE
        self._scaled = shared.whole if same_scaling else _ScaledTable(self.design, self._counts)

    def predict(self, fit: int, points: Features) -> Outputs:
        encoded = self.design.encode(points)
        found = (self._search(self._scaled.transform(encoded[part])) for part in blocks(len(points), self._k))
        votes = np.concatenate([self._vote(*nearest) for nearest in found])
        return Outputs(votes, votes)

    def predict_held_out(self) -> Outputs:
        # A copy is contiguous, as the compiled search expects.
        return self._on_rows(self.splits[0].test.copy())

    def predict_table(self) -> Outputs:
        return stack([self._on_rows(np.arange(len(self._counts)))])

    def _on_rows(self, rows: Indices) -> Outputs:
        votes = np.concatenate([self._vote(*self._look_up(rows[part])) for part in blocks(len(rows), self._k)])
        return Outputs(votes, votes)

    def _look_up(self, rows: Indices) -> Nearest:
        """The neighbours of some of the table's rows, from their shortlists where those are enough."""
        shared = self._shared
        table = self._scaled.table
        stretch, allowances = self._distance_bound(rows)
        found = Nearest.unknown(len(rows), self._k)
        settled = loops.search_shortlists(
            table, self._counts, rows, shared.shortlists, shared.distances, stretch, allowances, *found
        )
        if not settled.all():
            found.squares[~settled], found.places[~settled] = self._search(table[rows[~settled]])
        return found

    def _distance_bound(self, rows: Indices) -> tuple[float, Floats]:
        """A row's distance to a training row is at least `stretch × distance in the whole table − allowance`."""
        own = self._scaled
        whole = self._shared.whole
        if own is whole:
            return 1.0, np.zeros(len(rows))
        if not own.seen.any():
            return 0.0, np.zeros(len(rows))
        stretch = float((own.gain[own.seen] / whole.gain[own.seen]).min())
        # Imputing with other means moves a row by at most this.
        refilled = np.linalg.norm(((own.fill - whole.fill) * own.gain)[: self.design.numeric][self.design.imputed])
        # All training rows agree in a column that they never saw.
        unseen = whole.table[:, ~own.seen[whole.seen]]
        dropped = np.linalg.norm(unseen[rows] - unseen[self._counts.argmax()], axis=1)
        return stretch, refilled + stretch * (dropped + whole.rounding) + own.rounding

    @cached_property
    def _index(self) -> tuple[TreeSearch | ProductSearch, Indices]:
        rows = np.repeat(np.arange(len(self._counts)), self._counts.astype(np.intp))
        return index(self._scaled.table[rows]), rows

    def _search(self, points: Floats) -> Nearest:
        search, rows = self._index
        squares, places = search.nearest(points, self._k)
        return Nearest(squares, rows[places])

    def _vote(self, squares: Floats, places: Indices) -> Floats:
        """The neighbours' mean label, weighted equally or by 1 / distance."""
        y = self.design.data.y
        if self._shared.params["weights"] == "uniform":
            return np.asarray(y[places] @ np.ones(self._k) / self._k)
        # Relative to the nearest, so that rows at distance 0 share the whole vote.
        nearest = squares.min(axis=1, keepdims=True)
        weights = np.sqrt(np.divide(nearest, squares, out=np.ones_like(squares), where=squares > 0))
        # Sorted, so that the two sides of an exact tie add up to the same number.
        positive, negative = (np.sort(weights * (y[places] == side)).sum(axis=1) for side in (1, -1))
        return np.asarray((positive - negative) / (positive + negative))
