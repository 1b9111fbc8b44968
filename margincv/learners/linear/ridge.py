"""Ridge regression on the labels, with an unpenalised intercept, solved directly."""

import numpy as np

from margincv.arrays import Floats
from margincv.learners.base import Models
from margincv.learners.linear.batch import LEAST_REMAINDER, Batch, Table
from margincv.learners.linear.matrices import add_to_diagonals, gram, is_wide
from margincv.learners.linear.models import CosineModels
from margincv.scores import FitFacts


class RidgeSolver:
    def __init__(self, table: Table, alpha: float) -> None:
        self._alpha, matrix = alpha, table.frame.matrix
        self._total = None if is_wide(table.frame) else matrix.T @ matrix

    def __call__(self, batch: Batch) -> Models:
        if self._total is None:
            coefficients, facts = zip(*(self._dual(batch, fit) for fit in range(len(batch.sets))), strict=True)
            return CosineModels(batch, np.array(coefficients), facts)
        grams = _training_grams(batch, self._total)
        return CosineModels(batch, self._primal(batch, grams), [FitFacts()] * len(grams))

    def _primal(self, batch: Batch, grams: Floats) -> Floats:
        """Scaling a column is the same as changing its penalty, so the Gram matrices stay unscaled."""
        system, constant = batch.frame.fill_in_products(grams, batch.fill), batch.moments.variance == 0
        gain, targets = np.where(constant, 1, batch.scaling.gain), batch.label_sums.copy()
        if constant.any():
            fits, columns = np.nonzero(constant)
            system[fits, columns] = system[fits, :, columns] = targets[fits, columns] = 0
        penalty = np.zeros(targets.shape)
        penalty[:, :-1] = self._alpha / np.square(gain)
        add_to_diagonals(system, penalty)
        solution: Floats = np.asarray(np.linalg.solve(system, targets[..., None]))[..., 0]
        solution[:, -1] += np.vecdot(solution[:, :-1], batch.scaling.centre - batch.frame.origin)
        solution[:, :-1] /= gain
        return solution

    def _dual(self, batch: Batch, fit: int) -> tuple[Floats, FitFacts]:
        frame, rows = batch.frame, batch.sets.splits[fit].training_rows(batch.sets.n)
        mean, gain, y = batch.moments.mean[fit], batch.scaling.gain[fit], batch.table.y[rows]
        centred = frame.fill_in(frame.matrix[rows], batch.fill[fit])[:, :-1]
        centred -= mean
        centred *= gain
        kernel = centred @ centred.T
        add_to_diagonals(kernel, self._alpha)
        duals = np.linalg.solve(kernel, y - y.mean())
        weights = duals @ centred
        intercept = y.mean() - weights @ ((mean - (batch.scaling.centre[fit] - frame.origin)) * gain)
        # One vast unscaled value can round the other columns out of the kernel.
        residual = y - y.mean() - centred @ weights - self._alpha * duals
        return np.append(weights, intercept), FitFacts(converged=bool(np.abs(residual).max() < 1e-4))


def _training_grams(batch: Batch, total: Floats) -> Floats:
    """The table's Gram matrix less each set's test rows, unless too little of it would be left."""
    sets, matrix = batch.sets, batch.frame.matrix
    lost = (batch.sums.squares < LEAST_REMAINDER * total.diagonal())[:, : batch.frame.width]
    spoilt = np.asarray((lost & (batch.moments.variance > 0)).any(axis=1))
    if sets.singles and not spoilt.any():
        rows = np.zeros((len(sets), len(total)))
        rows[sets.test_fits] = matrix[sets.test_rows]
        grams: Floats = rows[:, :, None] * rows[:, None]
        return np.subtract(total, grams, out=grams)
    return np.array(
        [
            gram(matrix, split.training_rows(sets.n))
            if direct or split.train is not None
            else total - gram(matrix, split.test)
            for split, direct in zip(sets.splits, spoilt.tolist(), strict=True)
        ]
    )
