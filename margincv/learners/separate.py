"""The batch interface for learners that fit one model to each training set."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.core.parameters import Params
from margincv.data.features import Features
from margincv.learners.base import Models, Trainer
from margincv.learners.outputs import Outputs, concatenate, stack
from margincv.learners.preprocessing import Design
from margincv.measures.fits import FitFacts
from margincv.resampling.splits import Split


class Fit(NamedTuple):
    """`decide` gives the decision values of rows in the form of the design's matrix; `table` holds that matrix's own,
    with NaN for any that are not known yet. `normalise` turns decision values into the paper's scores.
    """

    decide: Callable[[Floats], Floats]
    normalise: Callable[[Floats], Floats]
    facts: FitFacts
    table: Floats | None = None

    def outputs(self, decision: Floats) -> Outputs:
        return Outputs(self.normalise(decision), decision)


def within(limit: float) -> Callable[[Floats], Floats]:
    """The normalisation of decision values that only rounding can carry past ±`limit`."""
    return lambda decision: np.clip(decision / (limit or 1), -1, 1)


@dataclass
class SeparateModels(Models):
    design: Design
    splits: Sequence[Split]
    fits: Sequence[Fit]

    def __post_init__(self) -> None:
        self.facts = [fit.facts for fit in self.fits]

    def predict(self, fit: int, points: Features) -> Outputs:
        model = self.fits[fit]
        return model.outputs(model.decide(self.design.encode(points)))

    def predict_held_out(self) -> Outputs:
        return concatenate([self._on_rows(fit, split.test) for fit, split in zip(self.fits, self.splits, strict=True)])

    def predict_table(self) -> Outputs:
        return stack([self._on_rows(fit, slice(None)) for fit in self.fits])

    def _on_rows(self, fit: Fit, rows: Indices | slice) -> Outputs:
        if fit.table is None:
            return fit.outputs(fit.decide(self.design.matrix[rows]))
        decisions = fit.table[rows].copy()
        if (unknown := np.isnan(decisions)).any():
            decisions[unknown] = fit.decide(self.design.matrix[rows][unknown])
        return fit.outputs(decisions)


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


def on_demand(name: str) -> Callable[[Design, Params, int], Trainer]:
    """The trainer `module:class`, imported only when used, because loading its compiled loops takes time."""
    return lambda design, params, seed: resolve_name(name)(design, params, seed)
