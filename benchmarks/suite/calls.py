"""Times the Python call and its peer on the same fresh tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import margincv
from benchmarks.suite import peer
from benchmarks.suite.cases import SWEPT, Shape
from margincv.checks.choice import choose_validation
from margincv.core.settings import Settings
from margincv.data.preparing.given import as_dataset
from margincv.estimates.methods import schemes_of
from margincv.runtime import cache
from margincv.studies.evaluate import Workload
from margincv.theory import counting, uniform

Clock = Callable[[], float]

_MOST_REPEATS = 5
_REPEAT_SECONDS = 0.25
# When the peer would take longer than this, it makes a random sample of its fits.
_PEER_SECONDS = 0.5
_LEAST_SAMPLE = 4
_REMEMBERED = [f for module in (counting, uniform) for f in vars(module).values() if hasattr(f, "cache_clear")]


@dataclass(frozen=True)
class Timing:
    """Seconds. `fits` says how many of the peer's fits were timed, if not all."""

    ours: float
    peer: float
    fits: str = ""

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


def run_ours(learner: str, shape: Shape, X: Any, y: np.ndarray) -> None:
    cache.clear()
    for formula in _REMEMBERED:
        formula.cache_clear()
    if shape.work == "sweep":
        margincv.sweep(X, y, learner, over="m", values=SWEPT, seeds=1, scale=shape.scale, methods="paper", checks=False)
    else:
        margincv.evaluate(X, y, learner, m=shape.m, scale=shape.scale, methods=shape.work, checks=False)


def elapsed(clock: Clock, work: Callable[..., object], *arguments: object) -> float:
    start = clock()
    work(*arguments)
    return clock() - start


def repeated(measure: Callable[[int], float]) -> float:
    """The median of up to five runs; slow work runs once."""
    times = [measure(0)]
    while len(times) < _MOST_REPEATS and sum(times) < _REPEAT_SECONDS:
        times.append(measure(len(times)))
    return median(times)


def warm_up(learner: str, shape: Shape, two_jobs: bool) -> None:
    """Imports, compiling and the start of the peer's workers belong to the whole process's time."""
    small = replace(shape, n=60, d=min(shape.d, 4), m=3)
    X, y = small.draw(np.random.default_rng(0))
    run_ours(learner, small, X, y)
    for fit in (peer.fit_all, peer.fit_in_two)[: 1 + two_jobs]:
        fit(peer.build(learner, shape.scale, X), X, y, peer.paper_fits(60, 2)[:2])


def time_call(learner: str, shape: Shape, rng: np.random.Generator, clock: Clock, two_jobs: bool) -> Timing:
    warm_up(learner, shape, two_jobs)
    tables = [shape.draw(rng) for _ in range(_MOST_REPEATS if shape.n * shape.d < 10**6 else 2)] * _MOST_REPEATS
    ours = repeated(lambda run: elapsed(clock, run_ours, learner, shape, *tables[run]))
    model, fits = peer.build(learner, shape.scale, tables[0][0]), _peer_fits(shape, *tables[0], rng)
    count = max(_LEAST_SAMPLE, 2 * int(_PEER_SECONDS / peer.fit_all(model, *tables[0], fits[:1], clock) / 2))
    ways = [partial(peer.fit_all, clock=clock), peer.fit_in_two][: 1 + two_jobs]
    if count >= len(fits):
        whole = (repeated(lambda run, way=way: elapsed(clock, way, model, *tables[run], fits)) for way in ways)
        return Timing(ours, min(whole))
    # Timed inside the workers, so that the cost of handing out the work is not multiplied up.
    sample = [fits[place] for place in rng.choice(len(fits), count, replace=False)]
    seconds = min(way(model, *tables[0], sample) for way in ways)
    return Timing(ours, seconds * len(fits) / count, f"{count:,} of {len(fits):,}")


def _peer_fits(shape: Shape, X: Any, y: np.ndarray, rng: np.random.Generator) -> list[peer.PeerFit]:
    if shape.work == "sweep":
        return peer.paper_fits(shape.n, *SWEPT)
    data = as_dataset(X, y)
    settings = Settings(methods=shape.work, checks=False)
    schemes = schemes_of(Workload(choose_validation(data, settings), settings).methods)
    resamplings = [scheme.cut(data, rng) for scheme in schemes]
    further = [peer.PeerFit(*split, whole=False) for resampling in resamplings for split in resampling.splits]
    return peer.paper_fits(shape.n, shape.m) + further
