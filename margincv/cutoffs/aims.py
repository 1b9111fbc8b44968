"""What a user may ask of a rule: one of three promises, or the least cost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.cutoffs import candidates
from margincv.cutoffs.bands import Bands, Outcomes, ScoredRows


@dataclass(frozen=True)
class PromiseKind:
    """Every promise limits the share of errors among some rows, which `at_stake` counts: (rows, errors).

    `option` is its keyword, and `measure` the id of what it is about. If it is `guided`, its `candidates` must come
    from other rows than those that test them. Otherwise the true share of errors can only rise along them.
    """

    option: Literal["sensitivity", "precision", "max_error"]
    measure: str
    at_stake: Callable[[Outcomes], tuple[Indices, Indices]]
    candidates: Callable[[ScoredRows], Bands]
    guided: bool = True

    def share_wrong(self, figure: float) -> float:
        """From the promised measure's figure. The same step leads back."""
        return figure if self.measure == "error" else round(1 - figure, 15)


def _positives(outcomes: Outcomes) -> tuple[Indices, Indices]:
    return outcomes.caught + outcomes.missed, outcomes.missed


def _alarms(outcomes: Outcomes) -> tuple[Indices, Indices]:
    return outcomes.caught + outcomes.false_alarms, outcomes.false_alarms


def _decided(outcomes: Outcomes) -> tuple[Indices, Indices]:
    return outcomes.decided, outcomes.false_alarms + outcomes.missed


PROMISES: dict[str, PromiseKind] = {
    kind.option: kind
    for kind in (
        PromiseKind("sensitivity", "sensitivity", _positives, candidates.below_each_positive, guided=False),
        PromiseKind("precision", "precision", _alarms, candidates.falling_cutoffs),
        PromiseKind("max_error", "error", _decided, candidates.narrowing_margins),
    )
}


@dataclass(frozen=True)
class PromiseAim:
    kind: PromiseKind
    target: float

    @property
    def allowed(self) -> float:
        """The share of errors that may be made."""
        return self.kind.share_wrong(self.target)

    @property
    def options(self) -> dict[str, Any]:
        return {self.kind.option: self.target}


@dataclass(frozen=True)
class CostAim:
    false_alarm: float
    miss: float

    def total(self, outcomes: Outcomes) -> Floats:
        return self.of_errors(outcomes.false_alarms, outcomes.missed)

    def of_errors(self, false_alarms: Indices, missed: Indices) -> Floats:
        return np.asarray(self.false_alarm * false_alarms + self.miss * missed, dtype=np.float64)

    @property
    def options(self) -> dict[str, Any]:
        return {"costs": (self.false_alarm, self.miss)}


Aim = PromiseAim | CostAim


def is_guided(aim: Aim) -> bool:
    return isinstance(aim, PromiseAim) and aim.kind.guided


def has_margin(aim: Aim) -> bool:
    return isinstance(aim, PromiseAim) and aim.kind.option == "max_error"
