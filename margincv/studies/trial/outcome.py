"""One trial: a pure function of the plan and the trial's index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from margincv.bounds.guarantee import GUARANTEE
from margincv.bounds.results import Status
from margincv.core.arrays import Floats
from margincv.core.errors import Fix, InputError
from margincv.core.formats import printable
from margincv.core.parameters import Params
from margincv.data.dataset import Dataset
from margincv.data.relations import PERIODS
from margincv.estimates.methods import About, Entry
from margincv.fitting.fitter import Fitter
from margincv.learners.seeding import seeded
from margincv.resampling.forward import forward
from margincv.resampling.splits import Split
from margincv.runtime import cache
from margincv.runtime.streams import stream
from margincv.runtime.threads import threads
from margincv.studies.evaluate import UNLABELLED_ROWS, Assessment, Evaluation, Truth, fit_ahead
from margincv.studies.methods import METHODS
from margincv.studies.trial.plan import TrialPlan

# `status` and `about` are stored as places in these two lists.
STATUSES: tuple[str, ...] = ("ok", "failed", *get_args(Status))
ABOUTS: tuple[About, ...] = get_args(About)
_REPORTED = ("value", "low", "high", "gamma")
NUMBERS = (*_REPORTED, "truth", "truth_se")
FIGURES = np.dtype([("status", "u1"), ("about", "u1"), *((name, "f8") for name in NUMBERS)])


@dataclass(frozen=True, eq=False)
class Outcome:
    """`figures` has one record of `FIGURES` for each m (row) and method (column), with NaN for what is absent.

    `note` says why the sample could not be evaluated, or else what went amiss in its fits. `fix` is the option
    that answers a failure.
    """

    index: int
    rows: int
    figures: np.ndarray[Any, Any]
    note: str = ""
    fix: Fix | None = None

    @property
    def failed(self) -> bool:
        return bool(self.figures["status"][0, 0] == STATUSES.index("failed"))


def run_trials(plan: TrialPlan, indices: list[int]) -> list[Outcome]:
    return [run_trial(plan, index) for index in indices]


def run_trial(plan: TrialPlan, index: int) -> Outcome:
    sample, test = draw(plan, index)
    seed = int(stream(plan.settings.seed, "trial seed", index).integers(2**32))
    try:
        # No sample comes twice, so its fits would only push useful entries out of the cache.
        # On one thread sums run in one order, so the last digits do not depend on the worker.
        with cache.bypass(), threads(1):
            figures, note = _score_sample(plan, sample, test, seed)
    except InputError as error:
        return Outcome(index, len(sample), failed_figures(plan), printable(str(error)), error.fix)
    return Outcome(index, len(sample), figures, printable(note))


def failed_figures(plan: TrialPlan) -> np.ndarray[Any, Any]:
    return np.array([[_blank("failed", entry) for entry in plan.entries]] * len(plan.folds), FIGURES)


def draw(plan: TrialPlan, index: int) -> tuple[Dataset, Dataset]:
    """A sample, and rows for its truth. Every trial has its own, so that their noise averages away."""
    data = plan.data
    rng = stream(plan.settings.seed, "trial sample", index)
    if data.population and plan.truth_rows:
        sample = data.population.draw(plan.n, rng)
        test = data.population.draw_truth(plan.truth_rows, rng)
        if any(METHODS[entry].reads_unlabelled for entry in plan.entries):
            sample = replace(sample, unlabelled=data.population.draw(UNLABELLED_ROWS, rng).features)
        return sample, test
    if ahead := _met_next(data, rng):
        past = data.take(np.sort(ahead.training_rows(len(data))))
        return past.take(past.random_rows(plan.n, rng)), data.take(rng.permutation(ahead.test)[: plan.truth_rows])
    rows = data.random_rows(plan.n, rng)
    rest = rng.permutation(np.delete(np.arange(len(data)), rows))
    return data.take(rows), data.take(rest[: plan.truth_rows])


def _met_next(data: Dataset, rng: np.random.Generator) -> Split | None:
    """A table's last period, or one of its few sites. Random rows of it would not be new to the sample."""
    if data.time:
        return forward(data, PERIODS + 1).splits[-1]
    return Split(np.flatnonzero(data.groups == rng.integers(data.units))) if data.has_few_groups else None


def _score_sample(plan: TrialPlan, sample: Dataset, test: Dataset, seed: int) -> tuple[Floats, str]:
    if not len(sample):
        raise InputError(f"The first group drawn has more than {plan.n:,} rows; raise n.")
    validation = plan.validation.on(sample)
    fitter = Fitter(validation.data, *_seeded(plan, seed), scale=plan.settings.scale, seed=seed)
    # What ignores m is worked out with the first m alone, and so is the final model's truth.
    first, *others = plan.folds
    moving = tuple(entry for entry in plan.entries if not METHODS[entry].ignores_m)
    runs = [(first, plan.entries, _models(plan.entries))]
    runs += [(m, moving, [model for model in _models(moving) if model != "final"]) for m in others if moving]
    assessments = []
    for m, entries, about in runs:
        settings = replace(plan.settings, m=m, seed=seed, methods=[entry.id for entry in entries])
        assessments.append(Assessment(validation, settings, fitter, about, test, throughout=True))
    if fitter.learner.solves_together:
        fit_ahead(assessments)
    truths: dict[About, Truth] = {}
    judged: dict[int, dict[Entry, tuple[Any, ...]]] = {}
    notes = []
    for (m, entries, _), assessment in zip(runs, assessments, strict=True):
        evaluation = assessment.run()
        truths |= {model: truth for model in evaluation.unseen if (truth := evaluation.true_value(plan.measure, model))}
        judged[m] = {entry: _judged(entry, _result(evaluation, entry), truths) for entry in entries}
        notes += [f"With m = {m}, {note}" for note in evaluation.troubles]
    records = [list((judged[first] | judged.get(m, {})).values()) for m in plan.folds]
    return np.array(records, FIGURES), notes[0] if notes else ""


def _models(entries: Sequence[Entry]) -> list[About]:
    """Those whose truth these methods are judged against."""
    methods = [METHODS[entry] for entry in entries]
    needed = {method.about for method in methods} | {"final" for method in methods if method.reads_final_fit}
    return [model for model in ABOUTS if model in needed]


def _seeded(plan: TrialPlan, seed: int) -> tuple[object, Params]:
    """A user's classifier gets the trial's seed wherever it has none, or the trial could not be repeated."""
    if isinstance(plan.learner, str):
        return plan.learner, plan.params
    return replace(plan.learner, template=seeded(plan.learner.template, seed), path=None), {}


def _result(evaluation: Evaluation, entry: Entry) -> object:
    if entry == GUARANTEE.entry:
        return evaluation.guarantee and evaluation.guarantee.bound
    return evaluation.results.get(entry)


def _judged(entry: Entry, result: object, truths: dict[About, Truth]) -> tuple[Any, ...]:
    about = getattr(result, "about", METHODS[entry].about)
    if result is None or about not in truths:
        return _blank("not_applicable", entry)
    numbers = [getattr(result, name, None) for name in _REPORTED]
    codes = STATUSES.index(getattr(result, "status", "ok")), ABOUTS.index(about)
    truth = truths[about]
    return (*codes, *(np.nan if x is None else x for x in numbers), truth.value, truth.standard_error)


def _blank(status: str, entry: Entry) -> tuple[Any, ...]:
    return (STATUSES.index(status), ABOUTS.index(METHODS[entry].about), *[np.nan] * len(NUMBERS))
