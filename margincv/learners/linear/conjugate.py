"""Newton steps on a sparse table, by conjugate gradients: the Hessian is only ever multiplied by, never formed.

All fits step together, so that each product reads the table once. The preconditioner is the Hessian's diagonal once
every column is centred, which parts the columns from the intercept.
"""

from dataclasses import dataclass

import numpy as np

from margincv.core.arrays import Flags, Floats
from margincv.learners.linear.objective import Objective

# The share of the gradient that a step of each kind may leave unexplained.
ROUGH = 0.05
FINE = 1e-3
EXACT = 1e-7
_MOST_PRODUCTS = 2000


@dataclass
class ConjugateGradients:
    objective: Objective
    curvatures: Floats
    tolerance: float
    # Whether the last call reached the tolerance for every fit.
    solved: bool = False

    def __call__(self, gradient: Floats) -> Floats:
        means, scale = self._centring()

        def preconditioned(residual: Floats) -> Floats:
            scaled = (residual - means * residual[:, -1:]) * scale
            scaled[:, -1] -= np.vecdot(scaled, means)
            return scaled

        solution = np.zeros(gradient.shape)
        residual = gradient.copy()
        direction = preconditioned(residual)
        size = np.vecdot(residual, direction)
        goal = self.tolerance**2 * size
        for _ in range(_MOST_PRODUCTS):
            running = size > goal
            if not running.any():
                break
            product = self._hessian_times(direction)
            length = _ratio(size, np.vecdot(direction, product), running)
            solution += length * direction
            residual -= length * product
            scaled = preconditioned(residual)
            previous = size
            size = np.vecdot(residual, scaled)
            direction = scaled + _ratio(size, previous, running) * direction
        self.solved = bool((size <= goal).all())
        return solution

    def take(self, fits: Flags) -> "ConjugateGradients":
        return ConjugateGradients(self.objective.take(fits), self.curvatures[fits], self.tolerance, self.solved)

    def _hessian_times(self, direction: Floats) -> Floats:
        objective = self.objective
        frame = objective.frame
        values = frame.with_flags(direction, objective.fill) @ frame.matrix.T
        values *= self.curvatures
        product = frame.fill_in(values @ frame.matrix, objective.fill)
        return (objective.penalty_gradient(direction) + product) * objective.free

    def _centring(self) -> tuple[Floats, Floats]:
        """Each column's mean, weighted by curvature, and 1 over its diagonal entry once that mean is taken off.

        Where the descent crawls, every row gets the mean curvature. The directions that no active row spans then
        keep one eigenvalue, which a single product settles.
        """
        objective = self.objective
        frame = objective.frame
        curvatures = self.curvatures
        if objective.crawls:
            counts = np.abs(objective.weights)
            curvatures = counts * (curvatures.sum(axis=1) / counts.sum(axis=1))[:, None]
        sums = frame.fill_in(curvatures @ frame.matrix, objective.fill)
        squares = frame.fill_in(curvatures @ frame.squares(slice(None)), np.square(objective.fill))
        if objective.loss.penalises_intercept:
            sums += objective.penalty * objective.centre
            squares += objective.penalty * np.square(objective.centre)
        means = sums * objective.free / sums[:, -1:]
        means[:, -1] = 0
        diagonal = np.maximum(squares - means * sums, 0) + objective.penalty_diagonal
        return means, objective.free / diagonal


def _ratio(above: Floats, below: Floats, running: Flags) -> Floats:
    """0 for a fit that has finished, so that it stays as it is."""
    return np.divide(above, below, out=np.zeros(len(above)), where=running & (below > 0))[:, None]
