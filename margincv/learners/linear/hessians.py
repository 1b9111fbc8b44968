"""Inverse Hessians: in primal and dual form, and kept up to date by BFGS."""

from dataclasses import dataclass

import numpy as np

from margincv.arrays import Flags, Floats
from margincv.learners.linear.matrices import add_to_diagonals, is_wide, times, weighted_grams
from margincv.learners.linear.objective import Objective
from margincv.preprocessing.frame import blocks

# Keeps an unpenalised intercept solvable when every row's curvature underflows.
_LEAST_CURVATURE = 1e-30


@dataclass(frozen=True)
class Primal:
    inverses: Floats

    def __call__(self, gradient: Floats) -> Floats:
        return times(self.inverses, gradient)

    def take(self, fits: Flags) -> "Primal":
        return self if len(self.inverses) == 1 else Primal(self.inverses[fits])


@dataclass(frozen=True)
class Dual:
    """Woodbury's identity, in coordinates in which the penalty is the identity matrix."""

    rows: Floats
    roots: Floats
    centre: Floats
    scale: Floats

    def __call__(self, gradient: Floats) -> Floats:
        own = (gradient - self.centre * gradient[:, -1:]) * self.scale
        own -= times(self.rows.mT, times(self.roots.mT, times(self.roots, times(self.rows, own))))
        own *= self.scale
        own[:, -1] -= np.vecdot(own, self.centre)
        return own

    def take(self, fits: Flags) -> "Dual":
        parts = (self.rows, self.roots, self.centre, self.scale)
        return self if len(self.rows) == 1 else Dual(*(part[fits] for part in parts))


Inverse = Primal | Dual


def invert_hessians(objective: Objective, parameters: Floats) -> Inverse:
    return _dual(objective, parameters) if is_wide(objective.frame) else _primal(objective, parameters)


def _primal(objective: Objective, parameters: Floats) -> Primal:
    frame, intercept = objective.frame, objective.intercept
    rows, columns = frame.matrix.shape
    hessians = np.zeros((len(parameters), columns, columns))
    for block in blocks(rows, max(len(parameters), min(columns, 32))):
        hessians += weighted_grams(frame.matrix[block], objective.curvatures(parameters, block))
    hessians = frame.fill_in_products(hessians, objective.fill)
    if objective.loss.penalises_intercept:
        hessians += objective.penalty * intercept[:, :, None] * intercept[:, None]
    if not objective.free.all():
        hessians *= objective.free[:, :, None] * objective.free[:, None]
    add_to_diagonals(hessians, objective.stiffness)
    hessians[:, -1, -1] += _LEAST_CURVATURE
    return Primal(np.asarray(np.linalg.inv(hessians)))


def _dual(objective: Objective, parameters: Floats) -> Dual:
    frame, curvatures = objective.frame, objective.curvatures(parameters)
    rows = frame.fill_in(np.broadcast_to(frame.matrix, (len(parameters), *frame.matrix.shape)), objective.fill[:, None])
    scale = objective.gain * objective.free / np.sqrt(objective.penalty)
    if objective.loss.penalises_intercept:
        centre = objective.intercept.copy()
    else:
        # About the curvature's own centre, the intercept is independent of the other parameters.
        total = curvatures.sum(axis=1) + _LEAST_CURVATURE
        centre, scale[:, -1] = times(rows.mT, curvatures) / total[:, None], total**-0.5
    centre[:, -1] = 0
    rows = rows - centre[:, None]
    rows *= scale[:, None]
    rows *= np.sqrt(curvatures)[..., None]
    rows[..., -1] *= objective.loss.penalises_intercept
    kernels = rows @ rows.mT
    add_to_diagonals(kernels, 1.0)
    return Dual(rows, _inverse_roots(kernels), centre, scale)


def _inverse_roots(matrices: Floats) -> Floats:
    """The inverse of each Cholesky factor. NumPy's `inv` would not use the fact that they are triangular."""
    from scipy.linalg.lapack import dtrtri

    return np.array([dtrtri(root.T, overwrite_c=True)[0].T for root in np.linalg.cholesky(matrices)])


class Secant:
    """An inverse Hessian, times `scale`, plus the BFGS corrections s·aᵀ + a·sᵀ that later steps have taught."""

    def __init__(self, inverse: Inverse, scale: Floats, capacity: int) -> None:
        self._inverse, self._scale, self.capacity, self.age = inverse, scale, capacity, 0
        self._pairs = np.empty((len(scale), 2 * capacity, scale.shape[1]))

    def __call__(self, gradient: Floats) -> Floats:
        product = self._inverse(gradient) * self._scale
        if self.age:
            pairs = self._pairs[:, : 2 * self.age]
            overlaps = (pairs @ gradient[..., None]).reshape(len(pairs), -1, 2)[..., ::-1]
            product += (overlaps.reshape(len(pairs), 1, -1) @ pairs)[:, 0]
        return product

    def learn(self, move: Floats, change: Floats, old_product: Floats, gradient: Floats) -> Floats:
        """Take in a move and the change of gradient that it brought; return the product with the new gradient."""
        product = self(gradient)
        predicted, bend = product - old_product, np.vecdot(move, change)[:, None]
        bend[bend <= 0] = np.inf
        partner = (move * (0.5 + 0.5 * np.vecdot(change, predicted)[:, None] / bend) - predicted) / bend
        self._pairs[:, 2 * self.age], self._pairs[:, 2 * self.age + 1] = move, partner
        self.age += 1
        product += move * np.vecdot(partner, gradient)[:, None]
        product += partner * np.vecdot(move, gradient)[:, None]
        return product

    def keep(self, fits: Flags) -> None:
        self._inverse, self._scale, self._pairs = self._inverse.take(fits), self._scale[fits], self._pairs[fits]
