"""Trials that differ from earlier ones only in their folds. A sample's figures for one m owe nothing to another m."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from margincv.studies.methods import METHODS
from margincv.studies.trial.outcome import FIGURES, Outcome, failed_figures
from margincv.studies.trial.plan import TrialPlan

_OUTCOME_BYTES = 400

Outcomes = Mapping[int, Outcome]


@dataclass(frozen=True)
class Record:
    """A plan's outcomes so far. It holds the plan's `identity` and not the plan, which would hold its table."""

    identity: Mapping[str, Any]
    outcomes: dict[int, Outcome]
    nbytes: int

    @classmethod
    def of(cls, plan: TrialPlan, outcomes: dict[int, Outcome]) -> "Record":
        each = _OUTCOME_BYTES + FIGURES.itemsize * len(plan.folds) * len(plan.entries)
        return cls(plan.identity, outcomes, each * len(outcomes))


@dataclass(frozen=True)
class Extension:
    """`plan`, as the `known` outcomes for some `earlier` folds, and the `rest` that must still be run."""

    plan: TrialPlan
    earlier: Sequence[int]
    known: Outcomes

    @cached_property
    def rest(self) -> TrialPlan | None:
        """Without the methods that ignore m, unless there are no others."""
        plan, settings = self.plan, self.plan.settings
        folds = tuple(m for m in plan.folds if m not in self.earlier)
        methods = [entry.id for entry in plan.entries if not METHODS[entry].ignores_m]
        if not folds:
            return None
        return replace(plan, folds=folds, settings=replace(settings, m=folds[0], methods=methods or settings.methods))

    def joined(self, further: Outcomes) -> dict[int, Outcome]:
        """The plan's outcomes, as far as the `further` ones of the rest go."""
        plan, rest, earlier = self.plan, self.rest, self.earlier
        rows = [earlier.index(m) if m in earlier else 0 for m in plan.folds]
        outcomes = {index: replace(known, figures=known.figures[rows]) for index, known in self.known.items()}
        if rest is None:
            return outcomes
        cells = np.ix_([plan.folds.index(m) for m in rest.folds], [plan.entries.index(e) for e in rest.entries])
        joined = {}
        for index in outcomes.keys() & further.keys():
            new = further[index]
            figures = outcomes[index].figures
            figures[cells] = new.figures
            # A sample that fails for one m fails as a whole.
            joined[index] = replace(new, figures=failed_figures(plan) if new.failed else figures)
        return joined


def extension(plan: TrialPlan, count: int, records: Iterable[Record]) -> Extension | None:
    """From the record that shares the most folds. None of its trials may have a note, which could be about any m."""
    usable = [
        Extension(plan, record.identity["m"], record.outcomes)
        for record in records
        if {**record.identity, "m": None} == {**plan.identity, "m": None}
        and all(index in record.outcomes for index in range(count))
        and not any(outcome.note for outcome in record.outcomes.values())
    ]
    return max(usable, key=lambda found: len({*found.earlier} & {*plan.folds}), default=None)
