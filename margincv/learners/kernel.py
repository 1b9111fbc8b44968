"""The support vector machine with a Gaussian (RBF) kernel."""

import numpy as np

from margincv.errors import InputError
from margincv.learners.base import Learner
from margincv.learners.classes import Kernel
from margincv.learners.separate import Fit, SeparateTrainer
from margincv.parameters import Parameter
from margincv.scores import FitFacts
from margincv.splits import Split


class _Trainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.svm import SVC

        X, y, apply = self.prepare(split)
        C = 1e8 if self.params["hard_margin"] else self.params["C"]
        model = SVC(C=C, gamma=self.params["gamma"] or "auto", tol=1e-5, max_iter=1_000_000).fit(X, y)
        raw, alpha, bias = model.decision_function(X), model.dual_coef_[0], model.intercept_[0]
        if self.params["hard_margin"] and (y * raw).min() < 0.99:
            raise InputError("hard_margin is true, but these rows cannot be separated; turn it off.")
        norm = np.sqrt(2 * (max(alpha @ (raw[model.support_] - bias), 0) + bias**2)) or 1.0
        active = int(np.count_nonzero(y * raw <= 1.01)) if (np.abs(alpha) < C).any() else None
        facts = FitFacts(converged=model.fit_status_ == 0, active_rows=active)
        return Fit(lambda rows: np.clip(model.decision_function(apply(rows)) / norm, -1, 1), facts)


RBF_SVM = Learner(
    id="rbf_svm",
    label="RBF support vector machine",
    help="A smooth, curved boundary, kept as far as possible from both classes.",
    parameters=(
        Parameter(
            "C", "Cost of errors (C)", "Higher values fit the training rows more closely.", 1.0, float, 0, 1e12,
            low_open=True, steps=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000, 10_000),
        ),
        Parameter(
            "gamma", "Kernel sharpness", "Higher values let the boundary bend more tightly.", None, float, 0, 1e12,
            low_open=True, steps=(None, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100), unset="1 / columns",
        ),
        Parameter("hard_margin", "Hard margin", "Allow no training error at all; C is then ignored.", False, bool),
    ),
    trainer=_Trainer,
    seconds=lambda rows, columns, params: 1e-3 + 1e-9 * rows**2 * (columns + 10),
    function_class=lambda params: Kernel(),
    separating=({"hard_margin": True},),
    max_rows=20_000,
    compresses=True,
)  # fmt: skip
