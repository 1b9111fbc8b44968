"""The search for a setting with no training error, which the modified estimates need."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from margincv import progress
from margincv.data.dataset import Dataset
from margincv.errors import InputError
from margincv.evaluation import Evaluation, assess
from margincv.fitting import Fitter
from margincv.learners.catalog import LEARNERS
from margincv.parameters import Params, resolve

# After the user's own learner, ever more flexible ones.
_FALLBACKS = ("linear_svm", "rbf_svm", "tree")


def has_contradictions(data: Dataset) -> bool:
    """Whether identical rows carry both labels, in which case nothing can separate the data."""
    rows = pd.util.hash_pandas_object(data.features.frame(), index=False)
    return bool(rows[data.y > 0].isin(rows[data.y < 0]).any())


def separating_setting(result: Evaluation) -> tuple[str, Params] | None:
    """The first learner and parameters, the result's own learner first, under which CVmar is positive."""
    settings = replace(result.settings, methods=["modified_cv"])
    candidates = list(_candidates(result))
    for index, (learner, params) in enumerate(candidates):
        try:
            with progress.part(index, 1, len(candidates)):
                fitter = Fitter(result.data, learner, params, scale=settings.scale, seed=settings.seed)
                if assess(fitter, settings, about=()).margins.cv > 0:
                    return learner, params
        except InputError:
            # A hard margin that cannot separate, or a table too large for this learner.
            continue
    return None


def _candidates(result: Evaluation) -> Iterator[tuple[str, Params]]:
    own = result.run.learner
    yield from ((own.id, {**result.run.params, **changes}) for changes in own.separating)
    for learner in (LEARNERS[id] for id in _FALLBACKS if id != own.id):
        yield from ((learner.id, resolve(learner.id, learner.parameters, c)) for c in learner.separating or [{}])
