"""A sweep before it runs: its cost, and the order of work that refits the least."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from margincv import progress
from margincv.arrays import Floats
from margincv.data.dataset import Dataset
from margincv.errors import InputError
from margincv.evaluation import Evaluation, assess, count_fits
from margincv.fitting import Fitter
from margincv.parameters import Params
from margincv.settings import PARAMETERS, Settings
from margincv.streams import SEED
from margincv.studies.sweeps.axes import DATA_PREFIX, LEARNER_PREFIX, Axis
from margincv.studies.sweeps.result import FITS, TRUTH, Series, Sweep

Changes = tuple[tuple[str, Any], ...]


class _Point(NamedTuple):
    place: tuple[int, ...]
    settings: Settings


@dataclass(frozen=True, eq=False)
class Plan:
    data: Dataset
    learner: object
    params: Params
    settings: Settings
    axes: Sequence[Axis]
    seeds: int
    options: Mapping[str, Any]

    @cached_property
    def _problems(self) -> dict[Changes, list[_Point]]:
        """The points, gathered by the changes of data and learner that they need; each such set shares a fitter."""
        problems: dict[Changes, list[_Point]] = {}
        for place in np.ndindex(*(len(axis.values) for axis in self.axes)):
            moved = {axis.id: axis.values[k] for axis, k in zip(self.axes, place, strict=True)}
            settings = replace(self.settings, **{id: value for id, value in moved.items() if id in PARAMETERS})
            changes = tuple((id, value) for id, value in moved.items() if id not in PARAMETERS)
            problems.setdefault(changes, []).append(_Point(place, settings))
        return problems

    def _fits(self, points: Sequence[_Point]) -> int:
        further = count_fits(self.data, self.settings) - (self.settings.m + 1)
        return further + sum(m + 1 for m in {point.settings.m for point in points})

    @cached_property
    def fits(self) -> int:
        return self.seeds * sum(map(self._fits, self._problems.values()))

    @property
    def seconds(self) -> float:
        fitter = self._fitter((), 0)
        return self.seeds * sum(
            fitter.seconds(self._fits(points)) * dict(changes).get("n", len(self.data)) / len(self.data)
            + _SECONDS_PER_POINT * len(points)
            for changes, points in self._problems.items()
        )

    def run(self) -> Sweep:
        shape = (*(len(axis.values) for axis in self.axes), self.seeds)
        values: dict[Series, Floats] = {}
        skipped: Counter[str] = Counter()
        troubled, label = 0, ""
        for place, outcome in self._outcomes():
            if isinstance(outcome, InputError):
                skipped[str(outcome)] += 1
                continue
            troubled, label = troubled + bool(outcome.notes), outcome.run.learner.label
            for series, value in _readings(outcome):
                if series not in values:
                    values[series] = np.full(shape, np.nan)
                values[series][place] = value
        if not values:
            raise InputError(next(iter(skipped), "Every m is above every n, but folds cannot outnumber rows; lower m."))
        notes = [f"In {troubled:,} of {prod(shape):,} runs a fit did not converge or had one class to train on."]
        return Sweep(
            self.data, label, self.axes, values, self.fits, self.settings.delta, skipped,
            notes if troubled else [], self.options,
        )  # fmt: skip

    def _outcomes(self) -> Iterator[tuple[tuple[int, ...], Evaluation | InputError]]:
        total = self.seeds * sum(point.settings.m for points in self._problems.values() for point in points)
        done = 0
        for repeat in range(self.seeds):
            for changes, points in self._problems.items():
                fitter = None
                for place, settings in points:
                    outcome: Evaluation | InputError
                    try:
                        fitter = fitter or self._fitter(changes, repeat)
                        # A grid over m and n has cells with more folds than rows, which is nobody's mistake.
                        if settings.m > fitter.data.units and {axis.id for axis in self.axes} == {"m", "n"}:
                            continue
                        with progress.part(done, settings.m, total):
                            progress.report(0)
                            outcome = assess(fitter, replace(settings, seed=fitter.seed))
                    except InputError as error:
                        outcome = error
                    done += settings.m
                    yield (*place, repeat), outcome

    def _fitter(self, changes: Changes, repeat: int) -> Fitter:
        """A further seed draws new folds, and from a synthetic source new rows."""
        data, seed = self.data, (self.settings.seed + repeat) % int(SEED.high + 1)
        source, n = _under(DATA_PREFIX, changes), dict(changes).get("n", len(data))
        if data.population and (repeat or source or n != len(data)):
            data = data.population.with_params(source).sample(n, seed)
        elif n != len(data):
            data = data.resized(n, seed)
        params = {**self.params, **_under(LEARNER_PREFIX, changes)}
        return Fitter(data, self.learner, params, scale=self.settings.scale, seed=seed)


_SECONDS_PER_POINT = 0.004


def _under(prefix: str, changes: Changes) -> dict[str, Any]:
    return {id.removeprefix(prefix): value for id, value in changes if id.startswith(prefix)}


def _readings(result: Evaluation) -> Iterator[tuple[Series, float]]:
    if result.headline:
        yield Series("estimate", "headline"), result.headline.value
    for id, estimate in result.estimates.items():
        yield Series("estimate", id), estimate.value
    for id, interval in result.intervals.items():
        yield Series("estimate", id), interval.value
    for id, bound in result.bounds.items():
        if bound.value is not None:
            yield Series("unproved" if bound.status == "unproved" else "bound", id), bound.value
    if result.truth:
        yield TRUTH, result.truth.value
    yield Series("margin", "holdout"), result.margins.holdout
    yield Series("margin", "cv"), result.margins.cv
    yield FITS, len(result.run.folds.facts) + sum(len(batch.facts) for batch in result.run.resamples.values())
