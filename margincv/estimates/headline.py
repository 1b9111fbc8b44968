"""The one figure to quote: the final model's error, with an approximate interval."""

import numpy as np
from scipy.special import ndtri

from margincv.data.dataset import Dataset
from margincv.estimates.results import Interval
from margincv.methods import Method, Run, Scheme
from margincv.splits import Split, cut_folds

_REPEATS, _FOLDS = 3, 10


def _splits(data: Dataset, rng: np.random.Generator) -> list[Split]:
    m = min(_FOLDS, data.units)
    return [Split(fold) for _ in range(_REPEATS) for fold in cut_folds(rng.permutation(data.units), m, data.groups)]


REPEATED_CV = Scheme("repeated_cv", _splits, lambda data: _REPEATS * min(_FOLDS, data.units))


def headline(run: Run) -> Interval:
    errors, n = run.resamples[REPEATED_CV].errors(), len(run.data)
    p, variance = float(errors.mean()), (1 / len(errors) + 1 / 9) * errors.var(ddof=1)
    size = min(n, p * (1 - p) / variance) if variance else n
    z = -ndtri(run.settings.delta / 2)
    centre = (p + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * np.sqrt(p * (1 - p) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return Interval(p, max(0.0, float(centre - half)), min(1.0, float(centre + half)))


HEADLINE = Method(
    id="headline",
    label="Best estimate",
    help="Repeated cross-validation, with an approximate interval for the final model's error.",
    compute=headline,
    tier="standard",
    scheme=REPEATED_CV,
)
