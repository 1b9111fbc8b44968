"""Several learners on the same splits: which is better, and what error to expect from picking the best."""

from margincv.studies.comparison.contest import TOLERANCE, Contest, compare
from margincv.studies.comparison.entrants import DEFAULT_LEARNERS, MAX_LEARNERS
from margincv.studies.comparison.results import Comparison, Pair, Standing

__all__ = ["DEFAULT_LEARNERS", "MAX_LEARNERS", "TOLERANCE", "Comparison", "Contest", "Pair", "Standing", "compare"]
