"""The linear learners, one training set at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from margincv.arrays import Floats
from margincv.data.features import Features
from margincv.errors import InputError
from margincv.learners.base import Models, Trainer
from margincv.parameters import Params
from margincv.preprocessing import Design, Scaling
from margincv.scores import FitFacts
from margincv.splits import Split, training_weights


@dataclass
class _Models(Models):
    design: Design
    splits: Sequence[Split]
    facts: Sequence[FitFacts]
    scaling: Scaling
    function: Callable[[Floats], Floats]

    def score(self, fit: int, points: Features) -> Floats:
        return self.function(self.scaling.apply(0, self.design.encode(points)))


@dataclass
class PlainTrainer(Trainer):
    design: Design
    kind: str
    params: Params

    def fit(self, splits: Sequence[Split]) -> Models:
        n = len(self.design.data)
        scaling, rows = self.design.scaling(training_weights(splits, n)), splits[0].training_rows(n)
        X, y = scaling.apply(0, self.design.matrix[rows]), self.design.data.y[rows]
        if self.kind == "bayes":
            return _Models(self.design, splits, [FitFacts()], scaling, _bayes(X, y, self.params["var_smoothing"]))
        A = np.column_stack([X, np.ones(len(y))]) * y[:, None]
        w, converged = (_hard(A), True) if self.params.get("hard_margin") else self._newton(A)
        active = int((A @ w <= 1.01).sum()) if self.kind == "svm" else None
        unit = w / (np.linalg.norm(w) or 1)

        def cosine(Z: Floats) -> Floats:
            return np.asarray(np.clip((Z @ unit[:-1] + unit[-1]) / np.sqrt(1 + (Z * Z).sum(axis=1)), -1, 1))

        return _Models(self.design, splits, [FitFacts(converged, active_rows=active)], scaling, cosine)

    def _loss(self, margins: Floats) -> tuple[float, Floats, Floats]:
        if self.kind == "logistic":
            p = 0.5 - 0.5 * np.tanh(margins / 2)
            return np.logaddexp(0, -margins).sum(), -p, p * (1 - p)
        gap = 1 - margins if self.kind == "ridge" else np.maximum(1 - margins, 0)
        return gap @ gap, -2 * gap, 2.0 * ((gap > 0) | (self.kind == "ridge"))

    def _newton(self, A: Floats) -> tuple[Floats, bool]:
        penalty = np.full(A.shape[1], 2 * self.params["alpha"] if self.kind == "ridge" else 1 / self.params["C"])
        penalty[-1] *= self.kind == "svm"
        w = np.zeros(A.shape[1])
        for _ in range(200):
            loss, slope, curvature = self._loss(A @ w)
            gradient, value = slope @ A + penalty * w, loss + penalty @ w**2 / 2
            step = np.linalg.solve((A.T * curvature) @ A + np.diag(penalty), -gradient)
            if -gradient @ step <= 1e-13 * value:
                return w + step, True
            while self._loss(A @ (w + step))[0] + penalty @ (w + step) ** 2 / 2 > value:
                step /= 2
            w += step
        return w, False


def _hard(A: Floats) -> Floats:
    from scipy.optimize import nnls

    target = np.append(np.zeros(A.shape[1]), 1)
    support = nnls(np.vstack([A.T, np.ones(len(A))]), target, maxiter=100 * len(A))[0] > 0
    w = np.linalg.lstsq(A[support], np.ones(support.sum()))[0]
    if (A @ w).min() < 0.999:
        raise InputError(
            "hard_margin is true, but no straight boundary separates the two classes; turn it off, or try rbf_svm."
        )
    return np.asarray(w, dtype=np.float64)


def _bayes(X: Floats, y: Floats, smoothing: float) -> Callable[[Floats], Floats]:
    floor = smoothing * X.var(axis=0).max() or 1.0

    def log_joint(Z: Floats, own: Floats) -> Floats:
        variance = own.var(axis=0) + floor
        return np.asarray(np.log(len(own)) - (np.log(variance) + (Z - own.mean(axis=0)) ** 2 / variance).sum(1) / 2)

    return lambda Z: np.tanh((log_joint(Z, X[y > 0]) - log_joint(Z, X[y < 0])) / 2)
