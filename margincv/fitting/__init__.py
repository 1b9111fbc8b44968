"""The only caller of learners: batches, workers, progress and the cache."""

from margincv.fitting.fitter import Fitter
from margincv.fitting.folds import Cutting, Probe
from margincv.fitting.workers import threads

__all__ = ["Cutting", "Fitter", "Probe", "threads"]
