"""The batch interface for learners that fit one model to each training set."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from margincv.arrays import Floats
from margincv.data.features import Features
from margincv.learners.base import Models, Trainer
from margincv.parameters import Params
from margincv.preprocessing import Design
from margincv.scores import FitFacts
from margincv.splits import Split


class Fit(NamedTuple):
    """`score` takes rows in the form of the design's matrix."""

    score: Callable[[Floats], Floats]
    facts: FitFacts


@dataclass
class SeparateModels(Models):
    design: Design
    splits: Sequence[Split]
    fits: Sequence[Fit]

    def __post_init__(self) -> None:
        self.facts = [fit.facts for fit in self.fits]

    def score(self, fit: int, points: Features) -> Floats:
        return self.fits[fit].score(self.design.encode(points))

    def score_held_out(self) -> list[Floats]:
        return [fit.score(self.design.matrix[split.test]) for fit, split in zip(self.fits, self.splits, strict=True)]

    def score_table(self) -> Floats:
        return np.array([fit.score(self.design.matrix) for fit in self.fits])


@dataclass
class SeparateTrainer(Trainer):
    design: Design
    params: Params
    seed: int

    def __post_init__(self) -> None:
        """Check the table, and prepare what all training sets share."""

    def fit(self, splits: Sequence[Split]) -> Models:
        return SeparateModels(self.design, splits, [self.fit_one(split) for split in splits])

    @abstractmethod
    def fit_one(self, split: Split) -> Fit: ...

    def prepare(self, split: Split) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
        from margincv.splits import training_weights

        n = len(self.design.data)
        scaling, rows = self.design.scaling(training_weights([split], n)), split.training_rows(n)
        seen = scaling.gain[0] != 0

        def apply(encoded: Floats) -> Floats:
            return scaling.apply(0, encoded)[:, seen] if seen.any() else np.zeros((len(encoded), 1))

        return apply(self.design.matrix[rows]), self.design.data.y[rows], apply
