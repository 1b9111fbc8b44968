"""Cuts splits into batches for one learner on one table, and shares the batches among threads or processes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from margincv.core.arrays import Floats
from margincv.core.parameters import Params
from margincv.data.features import Features
from margincv.learners.base import Learner, Models, Trainer
from margincv.learners.outputs import Outputs
from margincv.learners.preprocessing import Design
from margincv.measures.fits import FitFacts
from margincv.resampling.splits import Split
from margincv.runtime import threads

Part = TypeVar("Part")


@dataclass(frozen=True)
class FitOrder(Generic[Part]):
    """`read` gets a batch's places among the splits and its models, in any thread or process.

    `keep` gets what `read` returns, in the caller's thread.
    """

    splits: Sequence[Split]
    read: Callable[[list[int], Models], Part]
    keep: Callable[[Part], None]


@dataclass
class Scheduler:
    design: Design
    learner: Learner
    params: Params
    seed: int
    # Set up for the first batch, and shared by all later ones.
    _trainer: Trainer | None = None

    def seconds(self, fits: int, m: int | None = None) -> float:
        """A rough time for this many fits. More fits than rows are taken to include leave-one-out.

        Those cost less if `m` shows that they are not the folds, whose training margins are needed too.
        """
        estimate = self.learner.sparse_seconds
        if estimate and (sparse := estimate(self.design, self.params, fits)) is not None:
            return sparse
        rows = len(self.design.data)
        columns = self.design.width
        each = self.learner.seconds(rows, columns, self.params)
        if fits < rows or not self.learner.left_out_seconds:
            return fits * each
        left_out = self.learner.left_out_seconds(rows, columns, self.params)
        margins = rows * (5e-9 + 2e-10 * columns) if m in (None, rows) else 0
        return (fits - rows) * each + rows * (left_out + margins)

    def run(self, *orders: FitOrder[Any], leave_one_out: bool = False) -> None:
        """Fit every split. No batch spans two orders, but they share the threads or processes.

        With `leave_one_out`, each fit's one test row is all that will be read.
        """
        remaining = [self._fit_constants(order) for order in orders]
        fits = sum(map(len, remaining))
        if not fits:
            return
        with threads.serial_blas.held():
            trainer = self._trainer = self._trainer or self.learner.trainer(self.design, self.params, self.seed)
            limit = (leave_one_out and trainer.left_out_batch_size) or trainer.batch_size
            long_enough = trainer.threaded and self.seconds(fits) > trainer.seconds_worth_threads
            threaded = long_enough and (fits > limit or trainer.worth_halving)
            jobs = [(own, batch) for own, places in enumerate(remaining) for batch in _batches(places, limit, threaded)]
            # `work` may be sent to a worker, which has no use for what `keep` holds.
            readers = [(order.splits, order.read) for order in orders]

            def work(job: tuple[int, list[int]]) -> tuple[int, Any]:
                own, places = job
                splits, read = readers[own]
                return own, read(places, trainer.fit([splits[place] for place in places]))

            trainer.run(work, jobs, lambda done: orders[done[0]].keep(done[1]), threaded=threaded)

    def _fit_constants(self, order: FitOrder[Any]) -> list[int]:
        """Settle the training sets that hold one class, and return the others' places."""
        signs = _only_classes(self.design.data.y, order.splits)
        for place, sign in signs.items():
            models = _Constant(self.design, [order.splits[place]], [FitFacts(constant=True)], sign)
            order.keep(order.read([place], models))
        return [place for place in range(len(order.splits)) if place not in signs]


def _only_classes(y: Floats, splits: Sequence[Split]) -> dict[int, float]:
    """The places of the training sets that hold one class, and that class."""
    total = y.sum()
    minority = (len(y) - abs(total)) / 2
    signs = {}
    for place, (test, train) in enumerate(splits):
        if train is not None or len(test) >= minority:
            balance, size = (
                (total - y[test].sum(), len(y) - len(test)) if train is None else (y[train].sum(), len(train))
            )
            if abs(balance) == size:
                signs[place] = float(balance / size)
    return signs


def _batches(places: list[int], limit: int, threaded: bool) -> list[list[int]]:
    """Of equal size. For threads their number is even, so that two cores share them, but not tied to the cores."""
    count = -(-len(places) // limit)
    count = min(len(places), count + count % 2) if threaded else count
    return [places[len(places) * batch // count : len(places) * (batch + 1) // count] for batch in range(count)]


@dataclass
class _Constant(Models):
    """What a training set with one class gives."""

    design: Design
    splits: Sequence[Split]
    facts: Sequence[FitFacts]
    sign: float

    def predict(self, fit: int, points: Features) -> Outputs:
        signs = np.full(len(points), self.sign)
        return Outputs(signs, signs.copy(), (1 + signs) / 2)
