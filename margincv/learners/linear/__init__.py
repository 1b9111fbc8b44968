"""Learners whose fits are a few matrix products, so that all training sets are solved together."""

from functools import partial

from scipy.special import expit

from margincv.core.parameters import Parameter, Params
from margincv.learners.base import Learner, Trainer
from margincv.learners.classes import Linear
from margincv.learners.linear import costs, sparsity
from margincv.learners.linear.bayes import BayesModels
from margincv.learners.linear.hard_margin import HardMarginSolver
from margincv.learners.linear.leverage import left_out_decisions
from margincv.learners.linear.losses import LOGISTIC, SQUARED, SQUARED_HINGE
from margincv.learners.linear.newton import NewtonSolver
from margincv.learners.linear.ridge import RidgeSolver
from margincv.learners.linear.trainer import SharingTrainer
from margincv.learners.preprocessing import Design

_POWERS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, 1000, 10_000, 1_000_000)
_C = Parameter(
    "C", "Cost of errors (C)", "Higher values fit the training rows more closely.", 1.0, float, 1e-9, 1e10,
    steps=_POWERS, symbol="C",
)  # fmt: skip
_ALPHA = Parameter(
    "alpha", "Penalty (α)", "Higher values shrink the weights, and fit the training rows less closely.", 1.0,
    float, 1e-6, 1e12, steps=_POWERS[:-1], symbol="α",
)  # fmt: skip
_HARD_MARGIN = Parameter(
    "hard_margin", "Hard margin", "Allow no training error at all; the classes must be separable.", False, bool
)
_SMOOTHING = Parameter(
    "var_smoothing", "Smoothing", "This share of the largest variance is added to every variance.", 1e-9,
    float, 1e-12, 1e6, steps=(1e-9, 1e-6, 0.0001, 0.001, 0.01, 0.1, 1),
)  # fmt: skip


def _logistic(design: Design, params: Params, seed: int) -> Trainer:
    solver = partial(NewtonSolver, loss=LOGISTIC, C=params["C"])
    return SharingTrainer(design, solver, sparse=sparsity.iterates(design, params["C"]))


def _ridge(design: Design, params: Params, seed: int) -> Trainer:
    if sparsity.ridge_iterates(design, params):
        return SharingTrainer(design, partial(NewtonSolver, loss=SQUARED, C=1 / params["alpha"]), sparse=True)
    solver = partial(RidgeSolver, alpha=params["alpha"])
    return SharingTrainer(design, solver, subtracts=True, sparse=sparsity.ridge_factorises(design))


def _svm(design: Design, params: Params, seed: int) -> Trainer:
    if params["hard_margin"]:
        return SharingTrainer(design, HardMarginSolver)
    solver = partial(NewtonSolver, loss=SQUARED_HINGE, C=params["C"])
    return SharingTrainer(design, solver, sparse=sparsity.svm_iterates(design, params))


def _bayes(design: Design, params: Params, seed: int) -> Trainer:
    solver = partial(BayesModels, smoothing=params["var_smoothing"])
    return SharingTrainer(design, lambda table: solver, subtracts=True, sparse=design.sparse)


LINEAR_LEARNERS: tuple[Learner, ...] = (
    Learner(
        id="logistic",
        label="Logistic regression",
        help="A straight boundary that makes the training labels as likely as it can.",
        parameters=(_C,),
        trainer=_logistic,
        link=expit,
        seconds=costs.newton,
        left_out_seconds=costs.newton_left_out,
        sparse_seconds=sparsity.logistic_seconds,
        solves_together=True,
        uses_seed=False,
        function_class=lambda params: Linear(),
        separating=({"C": 100.0}, {"C": 1e4}, {"C": 1e6}, {"C": 1e9}),
    ),
    Learner(
        id="ridge",
        label="Ridge classifier",
        help="A straight boundary from a least-squares fit to the labels.",
        parameters=(_ALPHA,),
        trainer=_ridge,
        seconds=costs.ridge,
        left_out_seconds=costs.ridge_left_out,
        left_out_decisions=left_out_decisions,
        sparse_seconds=sparsity.ridge_seconds,
        solves_together=True,
        uses_seed=False,
        function_class=lambda params: Linear(),
        separating=({"alpha": 0.001},),
    ),
    Learner(
        id="linear_svm",
        label="Linear SVM",
        help="A straight boundary kept as far from both classes as it can be.",
        parameters=(_C, _HARD_MARGIN),
        trainer=_svm,
        seconds=costs.newton,
        left_out_seconds=costs.newton_left_out,
        sparse_seconds=sparsity.svm_seconds,
        solves_together=True,
        uses_seed=False,
        function_class=lambda params: Linear(),
        separating=({"hard_margin": True},),
        compresses=True,
    ),
    Learner(
        id="naive_bayes",
        label="Naive Bayes",
        help="One bell curve for each class and column, with the columns taken as independent.",
        parameters=(_SMOOTHING,),
        trainer=_bayes,
        link=expit,
        seconds=costs.bayes,
        left_out_seconds=costs.bayes_left_out,
        sparse_seconds=sparsity.bayes_seconds,
        solves_together=True,
        uses_seed=False,
    ),
)
