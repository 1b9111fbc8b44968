"""The only caller of learners: batches, workers, progress and the cache."""

from margincv.fitting.fitter import Fitter
from margincv.fitting.folds import Probe
from margincv.fitting.workers import threads

__all__ = ["Fitter", "Probe", "threads"]
