"""Logistic regression and the squared-hinge SVM. Every fit starts from the anchor's, and borrows its Hessian."""

import numpy as np

from margincv.arrays import Floats, Indices
from margincv.learners.base import Models
from margincv.learners.linear.batch import Batch, Table
from margincv.learners.linear.descent import Descent
from margincv.learners.linear.losses import SQUARED_HINGE, Loss
from margincv.learners.linear.matrices import is_wide
from margincv.learners.linear.models import CosineModels
from margincv.learners.linear.objective import Objective
from margincv.scores import FitFacts

# Rows with a margin up to this count as active, which allows for the solver's tolerance.
ACTIVE_MARGIN = 1.01

# A prime, so that it is unlikely to keep step with a pattern in the rows.
_STRIDE = 17
_FACTS = {converged: FitFacts(converged) for converged in (False, True)}


class NewtonSolver:
    def __init__(self, table: Table, loss: Loss, C: float) -> None:
        self._loss, self._C = loss, C
        batch = Batch(table, [table.anchor])
        objective = Objective.of(batch, loss, C)
        with _quietly():
            descent = _first_descent(objective)
            self._start, converged = descent.run()
            self._inverse = descent.inverse
        self._rows, self._coefficients = batch.sets.sizes[0], objective.coefficients(self._start)[0]
        self._facts = FitFacts(bool(converged[0]), active_rows=_active_rows(objective, self._start))

    def __call__(self, batch: Batch) -> Models:
        objective, sets = Objective.of(batch, self._loss, self._C), batch.sets
        others = np.array([split is not batch.table.anchor for split in sets.splits])
        coefficients, facts = np.tile(self._coefficients, (len(sets), 1)), [self._facts] * len(sets)
        if others.any():
            objective = objective if others.all() else objective.take(others)
            with _quietly():
                parameters, converged = self._descent(objective, sets.sizes[others]).run()
            coefficients[others] = objective.coefficients(parameters)
            for fit, done in zip(np.flatnonzero(others).tolist(), converged.tolist(), strict=True):
                facts[fit] = _FACTS[done]
        return CosineModels(batch, coefficients, facts)

    def _descent(self, objective: Objective, sizes: Indices) -> Descent:
        if not self._facts.converged:
            return Descent(objective, np.zeros(self._start.shape))
        if not is_wide(objective.frame):
            return Descent(objective, self._start, (self._inverse, self._rows / sizes))
        # Each row of a wide table has a direction to itself, in which the hinge's curvature dwarfs the penalty's.
        borrowed = None if self._loss is SQUARED_HINGE else (self._inverse, np.ones(len(sizes)))
        return Descent(objective, self._start, borrowed)


def _first_descent(objective: Objective) -> Descent:
    """A long table's early steps are taken on a sample, if that has plenty of both classes."""
    sampled, enough = objective.weights[0, ::_STRIDE], max(400, 10 * objective.frame.width)
    if min(np.count_nonzero(sampled > 0), np.count_nonzero(sampled < 0)) < enough:
        return Descent(objective, np.zeros(objective.free.shape))
    rough = _first_descent(objective.thinned(_STRIDE))
    start, converged = rough.run()
    return Descent(objective, start, (rough.inverse, np.ones(1))) if converged[0] else Descent(objective, 0 * start)


def _quietly() -> np.errstate:
    """A huge margin overflows to a pull of exactly 0, and a line search bisects where it would divide by 0."""
    return np.errstate(over="ignore", divide="ignore", invalid="ignore")


def _active_rows(objective: Objective, parameters: Floats) -> int | None:
    if objective.loss is not SQUARED_HINGE:
        return None
    return int(np.vecdot(np.abs(objective.weights), objective.margins(parameters) <= ACTIVE_MARGIN)[0])
