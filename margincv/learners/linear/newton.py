"""Logistic regression and the squared-hinge SVM: chooses where each batch's Newton descent starts.

The anchor, usually the whole table, is fitted first. The other training sets resemble it, so they start from its
parameters and its Hessian. The objective is convex, so such a warm start decides only how soon the optimum is reached.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Flags, Floats, Indices
from margincv.learners.base import Models
from margincv.learners.linear.batch import Batch, SharedTable
from margincv.learners.linear.descent import Descent, Minimum
from margincv.learners.linear.head_start import head_start
from margincv.learners.linear.hessians import Inverse
from margincv.learners.linear.losses import Loss
from margincv.learners.linear.matrices import is_wide
from margincv.learners.linear.models import PLAIN_FACTS, CosineModels
from margincv.learners.linear.objective import Objective
from margincv.measures.fits import FitFacts
from margincv.resampling.splits import TrainingSets

# Rows with a margin up to this count as active, which allows for the solver's tolerance.
ACTIVE_MARGIN = 1.01

# A prime, so that it is unlikely to keep step with a pattern in the rows.
_STRIDE = 17
# So small a batch takes a step in little more time than the anchor alone would.
_FEW_FITS = 40
_FEW_PRODUCTS = 3e6


class _Anchor(NamedTuple):
    objective: Objective
    parameters: Floats
    converged: bool
    inverse: Inverse
    rows: int


class NewtonSolver:
    def __init__(self, table: SharedTable, loss: Loss, C: float) -> None:
        self._table = table
        self._loss = loss
        self._C = C
        self._anchor: _Anchor | None = None
        self._lock = Lock()

    def __call__(self, batch: Batch) -> Models:
        objective = Objective.of(batch, self._loss, self._C)
        sets = batch.sets
        others = np.array([split is not batch.table.anchor for split in sets.splits])
        with _quietly():
            if objective.crawls or self._starts_cold(sets):
                parameters, converged = Descent(objective, np.zeros(objective.free.shape)).run()
            else:
                parameters, converged = self._from_anchor(objective, others, sets.sizes)
        facts = [PLAIN_FACTS[done] for done in converged.tolist()]
        for fit in np.flatnonzero(~others).tolist():
            facts[fit] = FitFacts(facts[fit].converged, active_rows=_active_rows(objective, parameters, fit))
        return CosineModels(batch, objective.coefficients(parameters), facts)

    def _starts_cold(self, sets: TrainingSets) -> bool:
        """Whether these fits are quicker from zero than from the anchor."""
        frame = self._table.frame
        fits = len(sets)
        # Hessians are cheap in the dual. And nearly every row lies just inside the hinge, so any change tips it out.
        if is_wide(frame):
            return self._loss.hinged or not sets.thin
        return fits <= _FEW_FITS and fits * frame.matrix.size * (10 + frame.width) <= _FEW_PRODUCTS

    def _find_anchor(self) -> _Anchor:
        batch = Batch(self._table, [self._table.anchor])
        objective = Objective.of(batch, self._loss, self._C)
        with _quietly():
            descent = _anchor_descent(objective)
            parameters, converged = descent.run()
            return _Anchor(objective, parameters, bool(converged[0]), descent.inverse, batch.sets.sizes[0])

    def _from_anchor(self, objective: Objective, others: Flags, sizes: Indices) -> Minimum:
        with self._lock:
            anchor = self._anchor = self._anchor or self._find_anchor()
        found = Minimum(anchor.parameters.repeat(len(others), axis=0), np.full(len(others), anchor.converged))
        if others.any():
            # The anchor mostly comes last, and then the others need no copy.
            count = np.count_nonzero(others)
            rest = objective.take(slice(count) if others[:count].all() else others)
            found.parameters[others], found.converged[others] = _warm_descent(rest, anchor, sizes[others]).run()
        return found


def _warm_descent(objective: Objective, anchor: _Anchor, sizes: Indices) -> Descent:
    if not anchor.converged:
        return Descent(objective, np.zeros(objective.free.shape))
    if objective.frame.sparse:
        return Descent(objective, anchor.parameters)
    if objective.loss.hinged:
        start = head_start(anchor.objective, anchor.parameters, objective.weights)
        if start is not None:
            return Descent(objective, start)
    # The Hessian grows with the number of rows, except in a wide table, where each row has a direction to itself.
    factors = np.ones(len(sizes)) if is_wide(objective.frame) else anchor.rows / sizes
    return Descent(objective, anchor.parameters, (anchor.inverse, factors))


def _anchor_descent(objective: Objective) -> Descent:
    """A long table's early steps are taken on a sample, if that has plenty of both classes."""
    sampled = objective.weights[0, ::_STRIDE]
    enough = max(400, 10 * objective.frame.width)
    if objective.frame.sparse or min(np.count_nonzero(sampled > 0), np.count_nonzero(sampled < 0)) < enough:
        return Descent(objective, np.zeros(objective.free.shape))
    rough = _anchor_descent(objective.subsampled(_STRIDE))
    start, converged = rough.run()
    return Descent(objective, start, (rough.inverse, np.ones(1))) if converged[0] else Descent(objective, 0 * start)


def _quietly() -> np.errstate:
    """A huge margin overflows to a residual of exactly 0, and a line search bisects where it would divide by 0."""
    return np.errstate(over="ignore", divide="ignore", invalid="ignore")


def _active_rows(objective: Objective, parameters: Floats, fit: int) -> int | None:
    if not objective.loss.hinged:
        return None
    alone = objective.take(slice(fit, fit + 1))
    return int(np.vecdot(np.abs(alone.weights), alone.margins(parameters[fit, None]) <= ACTIVE_MARGIN)[0])
