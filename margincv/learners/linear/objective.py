"""The objectives that logistic regression and the linear SVM minimise, one for each training set:

    Σᵢ countᵢ·ℓ(yᵢ·(w·zᵢ + b)) + ½λ·‖w‖²,   plus ½λ·b² if the loss penalises the intercept.

Here zᵢ is row i as that training set preprocesses it, and countᵢ is how often the set holds the row.
The solver works not with w and b (the *coefficients*) but with the same function's *parameters*: its slopes on the
frame's unscaled columns, then an intercept. A set's scaling then changes only its penalty, so all sets' gradients come
from the same two matrix products.
"""

from dataclasses import dataclass, replace

import numpy as np

from margincv.core.arrays import Flags, Floats
from margincv.learners.linear.batch import Batch
from margincv.learners.linear.losses import Loss
from margincv.learners.preprocessing.frame import Frame

# Conjugate gradients crawl under a weak penalty, unless there are this many rows for each column.
ROWS_A_COLUMN = 10


@dataclass(frozen=True)
class Objective:
    frame: Frame
    y: Floats
    loss: Loss
    # λ.
    penalty: float

    # The rest have a row for each fit. This one holds countᵢ·yᵢ.
    weights: Floats
    # What stands for a missing value in each imputed column.
    fill: Floats
    # 0 for a parameter that must stay 0, and 1 for the others.
    free: Floats
    # w = parameters / gain.
    gain: Floats
    # b = parameters · centre. This is the point at which z = 0, followed by a 1.
    centre: Floats
    # λ / gain², the Hessian of ½λ·‖w‖² in the parameters.
    penalty_diagonal: Floats

    @classmethod
    def of(cls, batch: Batch, loss: Loss, C: float) -> "Objective":
        scaling = batch.scaling
        penalty = loss.penalty / C
        free, gain, centre = np.ones((3, len(batch.sets), batch.frame.width + 1))
        # A constant column does the intercept's work, which helps only if that is penalised.
        helps = loss.penalises_intercept and (batch.moments.mean + batch.frame.origin != scaling.centre)
        free[:, :-1] = (scaling.gain > 0) & ((batch.moments.variance > 0) | helps)
        np.copyto(gain[:, :-1], scaling.gain, where=scaling.gain > 0)
        centre[:, :-1] = (scaling.centre - batch.frame.origin) * free[:, :-1]
        diagonal = penalty / np.square(gain)
        diagonal[:, -1] = 0
        weights = batch.sets.weights * batch.table.y
        return cls(batch.frame, batch.table.y, loss, penalty, weights, batch.fill, free, gain, centre, diagonal)

    @property
    def crawls(self) -> bool:
        """Whether a sparse table has so many rows near the hinge that a rough step or a warm start tips them out."""
        rows = len(self.y)
        return self.frame.sparse and self.loss.hinged and rows < ROWS_A_COLUMN * self.frame.numeric

    def take(self, fits: Flags | slice) -> "Objective":
        by_fit = (self.weights, self.fill, self.free, self.gain, self.centre, self.penalty_diagonal)
        return Objective(self.frame, self.y, self.loss, self.penalty, *(array[fits] for array in by_fit))

    def subsampled(self, stride: int) -> "Objective":
        """Much the same objectives, from one row in `stride`."""
        frame = self.frame
        sample = Frame(frame.coded[::stride], frame.numeric, frame.imputed, frame.origin[: frame.numeric])
        return replace(self, frame=sample, y=self.y[::stride].copy(), weights=self.weights[:, ::stride] * stride)

    def coefficients(self, parameters: Floats) -> Floats:
        """w and b."""
        coefficients = parameters / self.gain
        coefficients[:, -1] = np.vecdot(parameters, self.centre)
        return coefficients

    def margins(self, parameters: Floats, rows: slice = slice(None)) -> Floats:
        margins = self.frame.with_flags(parameters, self.fill) @ self.frame.rows(rows).T
        margins *= self.y[rows]
        return margins

    def penalty_gradient(self, parameters: Floats) -> Floats:
        gradient = self.penalty_diagonal * parameters
        if self.loss.penalises_intercept:
            gradient += self.centre * (self.penalty * np.vecdot(parameters, self.centre))[:, None]
        return gradient

    def gradient(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The gradient, and the sum of the absolute residuals, which is about as large as the objective."""
        frame = self.frame
        loss_gradient = np.zeros((len(parameters), frame.matrix.shape[1]))
        magnitude = np.zeros(len(parameters))
        for rows in frame.blocks(max(len(parameters), frame.width // 4)):
            residuals = self.loss.residual(self.margins(parameters, rows), self.weights[:, rows])
            loss_gradient -= residuals @ frame.rows(rows)
            magnitude += residuals @ self.y[rows]
        gradient = self.penalty_gradient(parameters) + frame.fill_in(loss_gradient, self.fill)
        return gradient * self.free, magnitude

    def curvatures(self, parameters: Floats, rows: slice = slice(None)) -> Floats:
        """countᵢ·ℓ″, each row's weight in the Hessian."""
        return self.loss.curvature(self.margins(parameters, rows)) * np.abs(self.weights[:, rows])

    def distance_bound(self, gradient: Floats) -> Floats:
        """‖gradient in w‖ / λ. By strong convexity, w is at most this far from the optimum."""
        in_coefficients = self.gain * (gradient - self.centre * gradient[:, -1:])
        in_coefficients[:, -1] = gradient[:, -1] * self.loss.penalises_intercept
        return np.asarray(np.sqrt(np.vecdot(in_coefficients, in_coefficients)) / self.penalty)
