"""Learners whose fits are a few matrix products, so that all training sets are solved together."""

from margincv.learners.base import Learner
from margincv.learners.classes import Linear
from margincv.learners.linear.plain import PlainTrainer
from margincv.parameters import Parameter

_POWERS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, 1000, 10_000, 1_000_000)
_C = Parameter(
    "C", "Cost of errors (C)", "Higher values fit the training rows more closely.", 1.0, float, 1e-12, 1e12,
    steps=_POWERS,
)  # fmt: skip
_ALPHA = Parameter(
    "alpha", "Penalty (α)", "Higher values shrink the weights, and fit the training rows less closely.", 1.0,
    float, 1e-12, 1e12, steps=_POWERS[:-1],
)  # fmt: skip
_HARD_MARGIN = Parameter(
    "hard_margin", "Hard margin", "Allow no training error at all; the classes must be separable.", False, bool
)
_SMOOTHING = Parameter(
    "var_smoothing", "Smoothing", "This share of the largest variance is added to every variance.", 1e-9,
    float, 1e-15, 1e6, steps=(1e-9, 1e-6, 0.0001, 0.001, 0.01, 0.1, 1),
)  # fmt: skip

LINEAR_LEARNERS: tuple[Learner, ...] = (
    Learner(
        id="logistic",
        label="Logistic regression",
        help="A straight boundary that makes the training labels as likely as it can.",
        parameters=(_C,),
        trainer=lambda design, params, seed: PlainTrainer(design, "logistic", params),
        seconds=lambda rows, columns, params: 1e-4 + 1e-8 * rows * columns,
        function_class=lambda params: Linear(),
        separating=({"C": 100.0}, {"C": 1e4}, {"C": 1e6}, {"C": 1e9}),
    ),
    Learner(
        id="ridge",
        label="Ridge classifier",
        help="A straight boundary from a least-squares fit to the labels.",
        parameters=(_ALPHA,),
        trainer=lambda design, params, seed: PlainTrainer(design, "ridge", params),
        seconds=lambda rows, columns, params: 1e-4 + 1e-8 * rows * columns,
        function_class=lambda params: Linear(),
        separating=({"alpha": 0.001},),
    ),
    Learner(
        id="linear_svm",
        label="Linear SVM",
        help="A straight boundary kept as far from both classes as it can be.",
        parameters=(_C, _HARD_MARGIN),
        trainer=lambda design, params, seed: PlainTrainer(design, "svm", params),
        seconds=lambda rows, columns, params: 1e-4 + 1e-8 * rows * columns,
        function_class=lambda params: Linear(),
        separating=({"hard_margin": True},),
        compresses=True,
    ),
    Learner(
        id="naive_bayes",
        label="Naive Bayes",
        help="One bell curve for each class and column, with the columns taken as independent.",
        parameters=(_SMOOTHING,),
        trainer=lambda design, params, seed: PlainTrainer(design, "bayes", params),
        seconds=lambda rows, columns, params: 1e-4 + 1e-8 * rows * columns,
    ),
)
