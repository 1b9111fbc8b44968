"""The finished trials of a plan, and what they show."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from margincv.arrays import Floats
from margincv.display import Result, percent
from margincv.errors import InputError, unknown_name
from margincv.evaluation import METHODS, reproducible
from margincv.studies.trials import scoring
from margincv.studies.trials.advice import Advice, advise
from margincv.studies.trials.outcome import FIGURES, NUMBERS, Outcome, kind_of
from margincv.studies.trials.plan import GUARANTEE, Plan
from margincv.studies.trials.saving import COLUMNS, table_rows
from margincv.studies.trials.scoring import LEAST_TRIALS, BoundScore, EstimateScore, IntervalScore, Records, Score
from margincv.studies.trials.simulated import Simulated, mean

_METHODS = {method.id: method for method in METHODS}
LABELS = {GUARANTEE: "The guarantee quoted", **{id: method.label for id, method in _METHODS.items()}}


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Result):
    """`outcomes` are in order of index, and fewer than `requested` if the run was stopped."""

    plan: Plan
    requested: int
    outcomes: tuple[Outcome, ...]

    @classmethod
    def of(cls, plan: Plan, requested: int, outcomes: Mapping[int, Outcome]) -> "Trials":
        return cls(plan, requested, tuple(outcomes[index] for index in range(requested) if index in outcomes))

    @property
    def synthetic(self) -> bool:
        return self.plan.data.population is not None

    @cached_property
    def failures(self) -> Counter[str]:
        """Why samples could not be evaluated. They count as runs for bounds, and give no estimate or interval."""
        return Counter(outcome.note for outcome in self.outcomes if outcome.failed)

    @cached_property
    def troubles(self) -> Counter[str]:
        """What went amiss in the fits of samples that were evaluated."""
        return Counter(outcome.note for outcome in self.outcomes if outcome.note and not outcome.failed)

    @property
    def evaluated(self) -> int:
        return len(self.outcomes) - self.failures.total()

    @cached_property
    def estimates(self) -> list[EstimateScore]:
        return [
            scoring.score_estimate(id, m, self.records(id, m), self._fits(id, m)) for id, m in self._entries("estimate")
        ]

    @cached_property
    def intervals(self) -> list[IntervalScore]:
        return [scoring.score_interval(id, m, self.records(id, m)) for id, m in self._entries("interval")]

    @cached_property
    def bounds(self) -> list[BoundScore]:
        return [
            scoring.score_bound(id, m, self._column(id, m), judged=self.synthetic) for id, m in self._entries("bound")
        ]

    @cached_property
    def advice(self) -> Advice | None:
        return advise({score: self.misses(score.id, score.m) for score in self.estimates}) if self.estimates else None

    @property
    def truth(self) -> Simulated | None:
        """The mean true error of the first method's model: the final one, unless no method is about it."""
        truths = self._first_truths["truth"]
        return mean(truths) if len(truths) >= LEAST_TRIALS else None

    @property
    def truth_noise(self) -> float | None:
        """The standard error of one trial's truth, on average."""
        return float(self._first_truths["truth_se"].mean()) if len(self._first_truths) else None

    def score(self, id: str, m: int | None = None) -> Any:
        """One method's score. `m` may be left out where there is only one."""
        scores = [score for score in (*self.estimates, *self.intervals, *self.bounds) if score.id == id]
        if not scores:
            raise unknown_name("scored method", id, self.plan.methods)
        for score in scores:
            if score.m in (m, None) or (m is None and len(scores) == 1):
                return score
        raise InputError(f"m is {m}, but {id} was run with {', '.join(map(str, self.plan.folds))}; give one of them.")

    def records(self, id: str, m: int | None = None) -> Records:
        """The method's figures in each trial that gave any."""
        column = self._column(id, m)
        return np.extract(~np.isnan(column["truth"]), column)

    def misses(self, id: str, m: int | None = None) -> Floats:
        records = self.records(id, m)
        misses: Floats = records["value"] - records["truth"]
        return misses

    def table(self) -> pd.DataFrame:
        """One row for each trial, m and method, as in the saved file."""
        rows = [row for outcome in self.outcomes for row in table_rows(self.plan, outcome)]
        return pd.DataFrame(rows, columns=list(COLUMNS[:-1])).astype(dict.fromkeys(NUMBERS, float))

    def require_figures(self) -> "Trials":
        if self.evaluated < LEAST_TRIALS and self.failures:
            raise InputError(
                f"{self.failures.total():,} of the {len(self.outcomes):,} samples could not be evaluated, which "
                f"leaves too few to score. {self.failures.most_common(1)[0][0]}"
            )
        return self

    def to_dict(self) -> dict[str, Any]:
        advice, truth = self.advice, self.truth
        return {
            "data": self.plan.data.to_dict(),
            "settings": reproducible(self.plan.data, {**self.plan.options, "trials": self.requested}),
            "finished": len(self.outcomes),
            "failures": dict(self.failures),
            "troubles": dict(self.troubles),
            "truth": truth and {**asdict(truth), "noise": self.truth_noise},
            "estimates": [asdict(score) for score in self.estimates],
            "intervals": [asdict(score) for score in self.intervals],
            "bounds": [asdict(score) for score in self.bounds],
            "advice": advice
            and {"best": _key(advice.best), "tied": list(map(_key, advice.tied)), "cheapest": _key(advice.cheapest)},
        }

    def summary(self) -> pd.DataFrame:
        ranked = sorted(self.estimates, key=lambda score: score.rmse.value)
        found: list[tuple[Score, Mapping[str, Simulated | None]]] = [
            *((s, {"bias": s.bias, "root mean squared error": s.rmse}) for s in ranked),
            *((s, {"coverage": s.coverage, "width": s.width}) for s in self.intervals),
            *((s, {"fails": s.fails, "slack": s.slack}) for s in self.bounds if s.applies.value),
        ]
        rows = [
            (LABELS[s.id], s.m or "any", "; ".join(f"{name} {with_error(x)}" for name, x in figures.items() if x))
            for s, figures in found
        ]
        return pd.DataFrame(rows, columns=["Method", "m", f"Over {len(self.outcomes):,} trials"])

    @cached_property
    def _figures(self) -> Records:
        shape = (len(self.outcomes), len(self.plan.folds), len(self.plan.methods))
        return np.array([outcome.figures for outcome in self.outcomes], FIGURES).reshape(shape)

    @cached_property
    def _first_truths(self) -> Records:
        final = [id for id in self.plan.methods if id in _METHODS and _METHODS[id].about == "final"]
        return self.records((final or self.plan.methods)[0])

    def _column(self, id: str, m: int | None) -> Records:
        return self._figures[:, 0 if m is None else self.plan.folds.index(m), self.plan.methods.index(id)]

    def _entries(self, kind: str) -> Iterator[tuple[str, int | None]]:
        for id in self.plan.methods if self.evaluated >= LEAST_TRIALS else ():
            if kind_of(id) == kind:
                yield from [(id, None)] if self._ignores_m(id) else ((id, m) for m in self.plan.folds)

    def _ignores_m(self, id: str) -> bool:
        figures = self._figures[:, :, self.plan.methods.index(id)]
        # Not exactly equal: the final model is fitted beside different folds, which moves its last digits.
        return len(self.plan.folds) > 1 and all(
            np.allclose(figures[name], figures[name][:, :1], atol=1e-6, equal_nan=True)
            for name in ("status", "value", "low", "high", "truth")
        )

    def _fits(self, id: str, m: int | None) -> int:
        if scheme := _METHODS[id].scheme:
            return scheme.fits(self.plan.typical_sample)
        return (m or self.plan.folds[0]) if id.endswith("cv") else int(id.endswith("holdout"))


def with_error(figure: Simulated) -> str:
    sign = "−" if figure.value < 0 else ""
    return f"{sign}{percent(abs(figure.value))} ± {percent(figure.standard_error)}"


def _key(score: Score) -> dict[str, Any]:
    return {"id": score.id, "m": score.m}
