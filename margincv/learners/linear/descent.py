"""Minimises a batch of objectives together, by Newton's method: step = −Hessian⁻¹·gradient.

A Hessian costs much more than a gradient, so BFGS updates stand in for it over a few steps. A step that overshoots is
shortened by a line search. A fit stops when its Newton decrement, −step·gradient, shows that little is left to gain.
"""

from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Flags, Floats
from margincv.learners.linear.bfgs import Bfgs
from margincv.learners.linear.conjugate import EXACT, FINE, ROUGH, ConjugateGradients
from margincv.learners.linear.hessians import Inverse, invert_hessians
from margincv.learners.linear.line_search import LineSearch
from margincv.learners.linear.matrices import is_wide
from margincv.learners.linear.objective import Objective
from margincv.runtime import progress

_MOST_STEPS = 1000
# The Newton decrement at which to stop, as a share of the objective.
_TOLERANCE = 1e-11
# Distances to the optimum, as shares of the coefficients' norm. The first must be proved if the Hessian is inexact,
# and the second is so short that it needs no further step.
_PROVED_DISTANCE = 1e-4
_NEGLIGIBLE_DISTANCE = 1e-8
# After this many steps no overshoot is allowed, so that the steps cannot cycle.
_LENIENT_STEPS = 200
# On a sparse table steps are inexact, so only a gradient can prove a fit finished. After this many they are exact.
_INEXACT_STEPS = 40
_DIVERGED = 1e52


class Minimum(NamedTuple):
    parameters: Floats
    converged: Flags


class Descent:
    """Fits leave the batch as they converge.

    `borrowed` saves the first Hessians. It is a similar fit's inverse Hessian, and what each fit multiplies that by.
    """

    def __init__(self, objective: Objective, start: Floats, borrowed: tuple[Inverse, Floats] | None = None) -> None:
        count = len(objective.free)
        self._objective = objective
        self._parameters = start * objective.free
        self._gradient, self._magnitude = objective.gradient(self._parameters)
        self._minimum = Minimum(np.zeros(self._parameters.shape), np.zeros(count, dtype=np.bool_))
        # For each fit still in the batch, its place in `_minimum`, and whether it has yet to converge.
        self._fits = np.arange(count)
        self._running = np.ones(count, dtype=np.bool_)
        # Whether the Hessians are these fits' own, and whether they are also those of the current parameters.
        self._own_hessians = False
        self._exact = False
        self._steps = 0
        self._restart(borrowed)

    @property
    def inverse(self) -> Inverse:
        """The inverse Hessian at the current parameters."""
        return self._bfgs.inverse if self._exact else self._new_inverse()

    def run(self) -> Minimum:
        for self._steps in range(_MOST_STEPS):
            self._record_converged()
            if not self._running.any():
                return self._minimum
            if 2 * np.count_nonzero(self._running) <= len(self._running):
                self._drop_converged()
            self._take_step(self._objective.loss.overshoot if self._steps < _LENIENT_STEPS else 0)
        # An unfinished fit stays where it is, unless it has run off toward overflow.
        unfinished = self._running & (np.abs(self._parameters) < _DIVERGED).all(axis=1)
        self._minimum.parameters[self._fits[unfinished]] = self._parameters[unfinished]
        return self._minimum

    def _restart(self, borrowed: tuple[Inverse, Floats] | None = None) -> None:
        # Lets a long fit be stopped.
        progress.report(0)
        objective = self._objective
        inverse, factors = borrowed or (self._new_inverse(), None)
        self._own_hessians = self._exact = not borrowed
        scale = objective.free if factors is None else objective.free * factors[:, None]
        updates = _affordable_updates(objective, first=bool(borrowed))
        if updates and not borrowed and objective.loss.hinged and _has_few_active_rows(objective, self._parameters):
            updates = 0
        self._bfgs = Bfgs(inverse, scale, updates)
        self._step = -self._bfgs(self._gradient)
        if isinstance(inverse, ConjugateGradients):
            self._exact = inverse.solved and inverse.tolerance == EXACT

    def _new_inverse(self) -> Inverse:
        if self._objective.frame.sparse:
            # In the order in which SciPy returns a product with the table.
            curvatures = np.asfortranarray(self._objective.curvatures(self._parameters))
            return ConjugateGradients(self._objective, curvatures, self._step_tolerance())
        return invert_hessians(self._objective, self._parameters, self._bfgs.inverse if self._own_hessians else None)

    def _step_tolerance(self) -> float:
        if self._steps >= _INEXACT_STEPS:
            return EXACT
        return FINE if self._objective.crawls else ROUGH

    def _renew_hessians(self) -> None:
        # The squared hinge is piecewise quadratic, so a step that stays within one piece lands on the optimum.
        if self._exact and self._objective.loss.hinged:
            coefficients = self._objective.coefficients(self._parameters)
            limit = _NEGLIGIBLE_DISTANCE * np.sqrt(np.vecdot(coefficients, coefficients))
            self._finish(self._running & (self._objective.distance_bound(self._gradient) < limit), self._parameters)
        if self._running.any():
            if not self._running.all():
                self._drop_converged()
            self._restart()

    def _finish(self, done: Flags, parameters: Floats) -> None:
        if done.any():
            self._minimum.parameters[self._fits[done]] = parameters[done]
            self._minimum.converged[self._fits[done]] = True
            self._running &= ~done

    def _record_converged(self) -> None:
        decrement = np.abs(np.vecdot(self._step, self._gradient))
        done = (decrement <= _TOLERANCE * self._magnitude) & self._running
        if not done.any():
            return
        # Scores are divided by the coefficients' norm, so small ones must be found more closely.
        coefficients = self._objective.coefficients(self._parameters)
        squared_norms = np.vecdot(coefficients, coefficients)
        done &= decrement <= _TOLERANCE * self._magnitude * (squared_norms + 1e-12)
        done &= squared_norms < _DIVERGED**2
        # An inexact Hessian may overstate the curvature in some direction, and so hide a long way still to go.
        doubtful = done & (self._objective.distance_bound(self._gradient) > _PROVED_DISTANCE * np.sqrt(squared_norms))
        if doubtful.any():
            done[doubtful] = self._exact and self._line_search(doubtful).is_quadratic(decrement[doubtful])
        self._finish(done, self._parameters + self._step)

    def _drop_converged(self) -> None:
        kept = self._running
        self._objective = self._objective.take(kept)
        self._fits = self._fits[kept]
        self._running = kept[kept]
        self._parameters = self._parameters[kept]
        self._gradient = self._gradient[kept]
        self._magnitude = self._magnitude[kept]
        self._step = self._step[kept]
        self._bfgs.keep(kept)

    def _take_step(self, overshoot: float) -> None:
        old_gradient = self._gradient
        step = self._step * self._running[:, None]
        self._gradient, self._magnitude = self._objective.gradient(self._parameters + step)
        decrement = -np.vecdot(step, old_gradient)
        overshot = np.vecdot(step, self._gradient) > overshoot * np.abs(decrement)
        if overshot.any():
            step[overshot] *= self._line_search(overshot).step_length(decrement[overshot])[:, None]
            shortened = self._objective.take(overshot).gradient((self._parameters + step)[overshot])
            self._gradient[overshot], self._magnitude[overshot] = shortened
        self._parameters += step
        if self._bfgs.full:
            self._renew_hessians()
        else:
            self._exact = False
            self._step = -self._bfgs.update(step, self._gradient - old_gradient, -self._step, self._gradient)

    def _line_search(self, fits: Flags) -> LineSearch:
        return LineSearch(self._objective.take(fits), self._parameters[fits], self._step[fits])


def _affordable_updates(objective: Objective, *, first: bool) -> int:
    """How many BFGS steps to try before new Hessians. The costs are nanoseconds, but only their ratio matters."""
    if objective.frame.sparse:
        return 0
    fits = len(objective.weights)
    rows, columns = objective.frame.matrix.shape
    step_cost = 60_000 + rows * 0.5 * columns + fits * (rows * (2.5 + 0.15 * columns) + 30 * columns)
    order = min(rows, columns)
    product_cost = rows * (5 + columns * (0.9 + 0.02 * order))
    # The dual form makes its products for the `first` Hessian, and keeps them.
    if is_wide(objective.frame) and not first:
        product_cost = 2 * rows**2
    hessian_cost = fits * (2000 + product_cost + order**2 * (1 + 0.007 * order))
    return min(int(objective.loss.patience * hessian_cost / step_cost), 20)


def _has_few_active_rows(objective: Objective, parameters: Floats) -> bool:
    """Whether so few rows have curvature that one crossing the margin changes the Hessian too much for BFGS."""
    return int(np.count_nonzero(objective.curvatures(parameters))) <= 1.7 * objective.free.size
