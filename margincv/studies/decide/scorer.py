"""From new rows to the scores that a rule cuts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from margincv.core.arrays import Floats
from margincv.core.errors import InputError
from margincv.cutoffs.bands import ScoredRows
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.fitting.held_out import as_predictions
from margincv.fitting.model import KeptModel
from margincv.measures.predictions import Predictions
from margincv.studies.decide.new_rows import NewRows, read_new_rows

# The rows that are scored again, in other company, to see that their scores stay the same.
_RESCORED = 24


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    """New rows are read as `data` was."""

    data: Dataset

    def read(self, source: object) -> NewRows:
        return read_new_rows(source, self.data)

    @abstractmethod
    def scores(self, features: Features) -> Floats: ...


@dataclass(frozen=True, eq=False)
class ModelScorer(Scorer):
    """A model that we trained on some or all of `data`."""

    model: KeptModel

    def scores(self, features: Features) -> Floats:
        return self.scored(features).scores

    def scored(self, features: Features, y: Floats | None = None) -> ScoredRows:
        return scored_rows(as_predictions(self.model.outputs(features), np.ones(len(features)) if y is None else y))


def scored_rows(predictions: Predictions) -> ScoredRows:
    """By the probability, or else the decision value, or else the predicted class as 0 or 1."""
    kinds = (predictions.probability, predictions.decision, predictions.predicted.astype(np.float64))
    return ScoredRows(next(scores for scores in kinds if scores is not None), predictions.actual)


def check_repeatable(scorer: Scorer, features: Features) -> None:
    """No promise holds of a classifier that draws its answers at random, or reads them from the batch as a whole."""
    rows = np.arange(min(len(features), _RESCORED))
    together = scorer.scores(features.take(rows))
    apart = np.concatenate([scorer.scores(features.take(part)) for part in np.array_split(rows[::-1], 2) if len(part)])
    if not np.allclose(together, apart[::-1], rtol=1e-4, atol=1e-6):
        raise InputError(
            "The classifier's score for a row changes from call to call, or with the rows that come with it, so no "
            "cut-off on it can be relied on",
            advice="use one that scores each row on its own",
        )
