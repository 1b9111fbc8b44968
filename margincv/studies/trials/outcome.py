"""One trial: a pure function of the plan and the trial's index."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from margincv import cache
from margincv.arrays import Floats
from margincv.bounds.results import Status
from margincv.data.dataset import Dataset
from margincv.display import printable
from margincv.errors import InputError
from margincv.estimates.catalog import ESTIMATES
from margincv.estimates.headline import HEADLINE
from margincv.estimates.interval_catalog import INTERVALS
from margincv.evaluation import METHODS, Evaluation, assess
from margincv.fitting import Fitter
from margincv.methods import About
from margincv.parameters import Params
from margincv.streams import stream
from margincv.studies.trials.plan import GUARANTEE, Plan
from margincv.truth import UNLABELLED_ROWS, Truth

# `status` and `about` are stored as places in these two lists.
STATUSES: tuple[str, ...] = ("ok", "failed", *get_args(Status))
ABOUTS: tuple[About, ...] = get_args(About)
_REPORTED = ("value", "low", "high", "gamma")
NUMBERS = (*_REPORTED, "truth", "truth_se")
FIGURES = np.dtype([("status", "u1"), ("about", "u1"), *((name, "f8") for name in NUMBERS)])
_ABOUT: dict[str, About] = {method.id: method.about for method in METHODS}


@dataclass(frozen=True, eq=False)
class Outcome:
    """`figures` has one record of `FIGURES` for each m (row) and method (column), with NaN for what is absent.

    `note` says why the sample could not be evaluated, or else what went amiss in its fits.
    """

    index: int
    rows: int
    figures: np.ndarray[Any, Any]
    note: str = ""

    @property
    def failed(self) -> bool:
        return bool(self.figures["status"][0, 0] == STATUSES.index("failed"))


def run_trials(plan: Plan, indices: list[int]) -> list[Outcome]:
    return [run_trial(plan, index) for index in indices]


def run_trial(plan: Plan, index: int) -> Outcome:
    sample, test = draw(plan, index)
    seed = int(stream(plan.settings.seed, "trial seed", index).integers(2**32))
    try:
        # No sample comes twice, so its fits would only push useful entries out of the cache.
        with cache.bypass():
            figures, note = _score_sample(plan, sample, test, seed)
    except InputError as error:
        figures = np.array([[_record("failed", id) for id in plan.methods]] * len(plan.folds), FIGURES)
        note = str(error)
    return Outcome(index, len(sample), figures, printable(note))


def draw(plan: Plan, index: int) -> tuple[Dataset, Dataset]:
    """A sample, and rows for its truth. Every trial has its own, so that their noise averages away."""
    data, rng = plan.data, stream(plan.settings.seed, "trial sample", index)
    if data.population and plan.truth_rows:
        sample, test = data.population.draw(plan.n, rng), data.population.draw(plan.truth_rows, rng)
        if "transfer" in plan.methods:
            sample = replace(sample, unlabelled=data.population.draw(UNLABELLED_ROWS, rng).features)
        return sample, test
    rows = data.random_rows(plan.n, rng)
    rest = rng.permutation(np.delete(np.arange(len(data)), rows))
    return data.take(rows), data.take(rest[: plan.truth_rows])


def _score_sample(plan: Plan, sample: Dataset, test: Dataset, seed: int) -> tuple[Floats, str]:
    if not len(sample):
        raise InputError(f"The first group drawn has more than {plan.n:,} rows; raise n.")
    fitter = Fitter(sample, plan.learner, _seeded(plan, seed), scale=plan.settings.scale, seed=seed)
    needed = {_ABOUT.get(id, "final") for id in plan.methods}
    truths: dict[About, Truth] = {}
    records, notes = [], []
    for m in plan.folds:
        # The final model is the same whatever m is, so its truth is measured once.
        about = [model for model in ABOUTS if model in needed and not (model == "final" and model in truths)]
        evaluation = assess(fitter, replace(plan.settings, m=m, seed=seed), test=test, about=about)
        truths |= evaluation.truths
        results = dict(_results(evaluation))
        records.append([_judged(id, results.get(id), truths) for id in plan.methods])
        notes += [f"With m = {m}, {note}" for note in evaluation.notes]
    return np.array(records, FIGURES), notes[0] if notes else ""


def _seeded(plan: Plan, seed: int) -> Params:
    """A user's classifier gets the trial's seed wherever it has none, or the trial could not be repeated."""
    if isinstance(plan.learner, str):
        return plan.params
    given = {**plan.learner.get_params(deep=True), **plan.params}
    unset = [name for name, value in given.items() if name.endswith("random_state") and value is None]
    return {**plan.params, **dict.fromkeys(unset, seed)}


def _results(evaluation: Evaluation) -> Iterator[tuple[str, object]]:
    for results in (evaluation.estimates, evaluation.intervals, evaluation.bounds):
        yield from results.items()
    yield HEADLINE.id, evaluation.headline
    yield GUARANTEE, evaluation.guarantee and evaluation.guarantee.bound


def _judged(id: str, result: object, truths: dict[About, Truth]) -> tuple[Any, ...]:
    if result is None:
        return _record("not_applicable", id)
    about = getattr(result, "about", None) or _ABOUT[id]
    numbers = [getattr(result, name, None) for name in _REPORTED]
    codes = STATUSES.index(getattr(result, "status", "ok")), ABOUTS.index(about)
    return (*codes, *(np.nan if x is None else x for x in numbers), truths[about].value, truths[about].standard_error)


def _record(status: str, id: str) -> tuple[Any, ...]:
    return (STATUSES.index(status), ABOUTS.index(_ABOUT.get(id, "final")), *[np.nan] * len(NUMBERS))


def kind_of(id: str) -> str:
    return "estimate" if id in ESTIMATES else "interval" if id in (HEADLINE.id, *INTERVALS) else "bound"
