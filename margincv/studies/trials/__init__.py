"""Trials: draw many samples, and score every method against the truth."""

from margincv.studies.trials.call import trial
from margincv.studies.trials.result import Trials

__all__ = ["Trials", "trial"]
