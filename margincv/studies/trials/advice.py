"""Which estimate did best, and which others the trials cannot tell from it."""

from collections.abc import Mapping
from dataclasses import dataclass

from margincv.arrays import Floats
from margincv.studies.trials.scoring import EstimateScore
from margincv.studies.trials.simulated import mean

RISK = 0.05


@dataclass(frozen=True)
class Advice:
    """`tied` are the others, best first, that are not surely worse. `cheapest` is one of them, or `best`."""

    best: EstimateScore
    tied: tuple[EstimateScore, ...]
    cheapest: EstimateScore


def advise(misses: Mapping[EstimateScore, Floats]) -> Advice:
    """Paired one-sided t-tests of squared misses, which share `RISK` because the best was picked by looking."""
    from scipy.special import stdtrit

    best, *others = sorted(misses, key=lambda score: (score.rmse.value, score.fits))
    critical = -stdtrit(len(misses[best]) - 1, RISK / max(1, len(others)))
    excess = {other: mean(misses[other] ** 2 - misses[best] ** 2) for other in others}
    tied = tuple(other for other in others if excess[other].value <= critical * excess[other].standard_error)
    return Advice(best, tied, min((best, *tied), key=lambda score: score.fits))
