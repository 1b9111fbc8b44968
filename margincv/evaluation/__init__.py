"""Data, a learner and settings in; an `Evaluation` out."""

from margincv.evaluation.call import FINAL, assess, evaluate, fit_ahead
from margincv.evaluation.cutting import make_folds
from margincv.evaluation.record import learner_options, reproducible
from margincv.evaluation.result import Evaluation
from margincv.evaluation.selection import METHODS, choose_methods, count_fits

__all__ = [
    "FINAL",
    "METHODS",
    "Evaluation",
    "assess",
    "choose_methods",
    "count_fits",
    "evaluate",
    "fit_ahead",
    "learner_options",
    "make_folds",
    "reproducible",
]
