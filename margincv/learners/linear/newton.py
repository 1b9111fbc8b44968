"""Logistic regression and the squared-hinge SVM. Every fit starts from the anchor's, and borrows its Hessian."""

import numpy as np

from margincv.arrays import Floats
from margincv.learners.base import Models
from margincv.learners.linear.batch import Batch, Table
from margincv.learners.linear.descent import Descent
from margincv.learners.linear.losses import SQUARED_HINGE, Loss
from margincv.learners.linear.models import CosineModels
from margincv.learners.linear.objective import Objective
from margincv.scores import FitFacts

# Rows with a margin up to this count as active, which allows for the solver's tolerance.
ACTIVE_MARGIN = 1.01

_FACTS = {converged: FitFacts(converged) for converged in (False, True)}


class NewtonSolver:
    def __init__(self, table: Table, loss: Loss, C: float) -> None:
        self._loss, self._C = loss, C
        batch = Batch(table, [table.anchor])
        objective = Objective.of(batch, loss, C)
        with _quietly():
            descent = Descent(objective, np.zeros(objective.free.shape))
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
            # Curvature grows with the number of rows, unless it is mostly the penalty's.
            factors = (self._rows / sets.sizes[others]) ** (not batch.table.wide)
            with _quietly():
                if self._facts.converged:
                    parameters, converged = Descent(objective, self._start, (self._inverse, factors)).run()
                else:
                    parameters, converged = Descent(objective, np.zeros(self._start.shape)).run()
            coefficients[others] = objective.coefficients(parameters)
            for fit, done in zip(np.flatnonzero(others).tolist(), converged.tolist(), strict=True):
                facts[fit] = _FACTS[done]
        return CosineModels(batch, coefficients, facts)


def _quietly() -> np.errstate:
    """A huge margin overflows to a pull of exactly 0, and a line search bisects where it would divide by 0."""
    return np.errstate(over="ignore", divide="ignore", invalid="ignore")


def _active_rows(objective: Objective, parameters: Floats) -> int | None:
    if objective.loss is not SQUARED_HINGE:
        return None
    return int(np.vecdot(np.abs(objective.weights), objective.margins(parameters) <= ACTIVE_MARGIN)[0])
