"""Data, a learner and settings in; an `Evaluation` out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar, get_args

import numpy as np
import pandas as pd

from margincv import __version__, progress
from margincv.arrays import Indices
from margincv.bounds.catalog import BOUNDS
from margincv.bounds.guarantee import guarantee
from margincv.bounds.results import Bound, Guarantee
from margincv.data.dataset import Dataset
from margincv.data.given import as_dataset
from margincv.display import Result, counted, level, percent
from margincv.errors import InputError, unknown_name
from margincv.estimates.catalog import ESTIMATES
from margincv.estimates.headline import HEADLINE
from margincv.estimates.interval_catalog import INTERVALS
from margincv.estimates.results import Estimate, Interval
from margincv.fitting import Fitter, Probe
from margincv.learners.adapter import OWN_CLASSIFIER
from margincv.learners.base import Learner
from margincv.methods import MODELS, UNLABELLED, About, Method, Run, Scheme, Tier, fit_notes
from margincv.parameters import Params
from margincv.settings import Settings
from margincv.splits import cut_folds, stratified_folds
from margincv.streams import stream
from margincv.truth import FRESH_ROWS, UNLABELLED_ROWS, Truth, fresh_rows, measure_truth, truth_probe

T = TypeVar("T")

METHODS: tuple[Method[object], ...] = (HEADLINE, *ESTIMATES.values(), *INTERVALS.values(), *BOUNDS.values())

# Every fit scores every unlabelled point, so their number falls as the folds grow.
_MAX_UNLABELLED_SCORES = 2_000_000


@dataclass(frozen=True)
class Margins:
    """Hmar and CVmar: the least training margin in the fits of Definitions 10 and 11."""

    holdout: float
    cv: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """What each chosen method says. `truths` is empty unless the true error can be known."""

    data: Dataset
    run: Run
    margins: Margins
    estimates: Mapping[str, Estimate]
    intervals: Mapping[str, Interval]
    bounds: Mapping[str, Bound]
    headline: Interval | None
    guarantee: Guarantee | None
    truths: Mapping[About, Truth] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def truth(self) -> Truth | None:
        """The final model's true error."""
        return self.truths.get("final")

    @property
    def confusion(self) -> Indices:
        """Held-out counts: true class by predicted class, the negative one first."""
        held_out = self.run.folds.held_out
        cells = 2 * (held_out.y[held_out.rows] > 0) + ~np.signbit(held_out.scores)
        return np.bincount(cells, minlength=4).reshape(2, 2)

    @property
    def class_errors(self) -> dict[str, float]:
        """The held-out error among each class's rows."""
        counts = self.confusion
        return {str(name): float(counts[k, 1 - k] / counts[k].sum()) for k, name in enumerate(self.data.classes)}

    @property
    def blocking_rows(self) -> Indices:
        """The rows that some fit trained on and still gave no positive margin: they make Definition 11 100%."""
        return np.flatnonzero(self.run.folds.row_margins <= 0)

    @property
    def notes(self) -> list[str]:
        """What went amiss in the fits."""
        further = [facts for batch in self.run.resamples.values() for facts in batch.facts]
        return fit_notes([*self.run.folds.facts, *further])

    @property
    def warnings(self) -> list[str]:
        in_order = "The folds follow the table's order. If it is sorted, their estimates and intervals mislead."
        return self.notes if self.settings.shuffle else [*self.notes, in_order]

    def to_dict(self) -> dict[str, Any]:
        run, chosen = self.run, self.guarantee
        return {
            "data": self.data.to_dict(),
            "settings": reproducible(self.data, learner_options(run.learner, run.params) | asdict(run.settings)),
            "margins": asdict(self.margins),
            "estimates": {id: asdict(estimate) for id, estimate in self.estimates.items()},
            "bounds": {id: asdict(bound) for id, bound in self.bounds.items()},
            "intervals": {id: asdict(interval) for id, interval in self.intervals.items()},
            "headline": self.headline and asdict(self.headline),
            "guarantee": chosen and {"id": chosen.id, **asdict(chosen.bound)},
            "truth": self.truth and asdict(self.truth),
            "class_errors": self.class_errors,
            "guessing_error": self.data.guessing_error,
            "notes": self.warnings,
        }

    def summary(self) -> pd.DataFrame:
        intervals = [(HEADLINE, self.headline), *((INTERVALS[id], i) for id, i in self.intervals.items())]
        sure = f"on its own, a {level(1 - self.settings.delta)} sure"
        rows = [
            *(
                (method.label, percent(i.value), f"approximately {percent(i.low)} to {percent(i.high)}")
                for method, i in intervals
                if i
            ),
            *([("True error", percent(self.truth.value), "")] if self.truth else []),
            ("Always guessing the commoner class", percent(self.data.guessing_error), ""),
            *((f"Held-out error on “{name}”", percent(error), "") for name, error in self.class_errors.items()),
            *((ESTIMATES[id].label, percent(estimate.value), "") for id, estimate in self.estimates.items()),
            *(
                (BOUNDS[id].label, percent(bound.value), f"{sure} upper limit for {MODELS[bound.about]}")
                for id, bound in self.bounds.items()
                if bound.status == "holds" and bound.value is not None
            ),
        ]
        return pd.DataFrame(rows, columns=["Method", "Error", "Remark"])


def evaluate(
    X: object,
    y: object = None,
    learner: object = "logistic",
    params: Params | None = None,
    *,
    m: int = 10,
    seed: int = 0,
    shuffle: bool = True,
    stratify: bool = False,
    scale: str | None = None,
    gamma: float = 0.05,
    eta: float = 0.05,
    delta: float = 0.05,
    root_term: bool = True,
    methods: str | Sequence[str] = "standard",
    positive: object = None,
    groups: object = None,
    unlabelled: object = None,
) -> Evaluation:
    """Estimate and bound the error of `learner`, a catalog name or a scikit-learn classifier.

    X is an array or DataFrame with the two-valued labels y, or a data set from `load`.
    """
    data = as_dataset(X, y, positive=positive, groups=groups, unlabelled=unlabelled)
    settings = Settings(
        m=m, seed=seed, shuffle=shuffle, stratify=stratify, scale=scale,
        gamma=gamma, eta=eta, delta=delta, root_term=root_term, methods=methods,
    )  # fmt: skip
    return assess(Fitter(data, learner, params, scale=settings.scale, seed=settings.seed), settings)


def assess(
    fitter: Fitter, settings: Settings, *, test: Dataset | None = None, about: Sequence[About] = ("final",)
) -> Evaluation:
    """Evaluate with a fitter, which refits nothing that it has fitted before.

    The models that `about` names get their true error measured on `test`, or else on a synthetic source's
    fresh rows. `test` must be in random order.
    """
    data, chosen = fitter.data, choose_methods(settings.methods)
    folds = make_folds(data, settings)
    if about and test is None and data.population:
        test = fresh_rows(data.population, FRESH_ROWS, "truth")
    probes: dict[str, Probe] = {model: truth_probe(test, model, settings.m) for model in about} if test else {}
    if "transfer" in chosen:
        probes |= _unlabelled_probe(data, settings.m)
    run = _fit(fitter, settings, folds, probes, _schemes(chosen))
    return Evaluation(
        data,
        run,
        Margins(run.folds.holdout_margin(), run.folds.cv_margin()),
        estimates=_compute(ESTIMATES, chosen, run),
        intervals=_compute(INTERVALS, chosen, run),
        bounds=_compute(BOUNDS, chosen, run),
        headline=HEADLINE.compute(run) if HEADLINE.id in chosen else None,
        guarantee=guarantee(run) if chosen >= BOUNDS.keys() else None,
        truths={model: measure_truth(test, run.folds.probed[model]) for model in about} if test else {},
    )


def _compute(catalog: Mapping[str, Method[T]], chosen: set[str], run: Run) -> dict[str, T]:
    return {id: method.compute(run) for id, method in catalog.items() if id in chosen}


def choose_methods(methods: str | Sequence[str]) -> set[str]:
    """The ids that `methods` stands for. A list may mix ids with "paper", "standard" and "all"."""
    tiers: tuple[str, ...] = get_args(Tier)
    names = list(methods) if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    ids = dict.fromkeys(method.id for method in METHODS)
    chosen: set[str] = set()
    for name in names or [""]:
        if name in tiers:
            chosen |= {method.id for method in METHODS if method.tier in tiers[: tiers.index(name) + 1]}
        elif isinstance(name, str) and name in ids:
            chosen.add(name)
        else:
            raise unknown_name("method", name, [*tiers, *ids])
    return chosen


def count_fits(data: Dataset, settings: Settings) -> int:
    return settings.m + 1 + sum(scheme.fits(data) for scheme in _schemes(choose_methods(settings.methods)))


def make_folds(data: Dataset, settings: Settings) -> list[Indices]:
    m, units = settings.m, data.units
    if m > units:
        have = counted(units, "row" if data.groups is None else "group")
        fix = f"choose m from 2 to {units:,}" if units > 1 else "use at least 2"
        raise InputError(f"m is {m:,}, but the data have only {have} to share among the folds; {fix}.")
    order = stream(settings.seed, "folds").permutation(units) if settings.shuffle else np.arange(units)
    if not settings.stratify:
        return cut_folds(order, m, data.groups)
    if data.groups is not None:
        raise InputError("Folds cannot be stratified while groups stay together; turn one of the two off.")
    return stratified_folds(order, m, data.y)


def learner_options(learner: Learner, params: Params) -> dict[str, Any]:
    """A learner as plain values: a user's classifier is written as its `repr`, which has its parameters."""
    own = learner.id == OWN_CLASSIFIER
    return {"learner": learner.help if own else learner.id, "params": {} if own else dict(params)}


def reproducible(data: Dataset | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The `settings` of a result's JSON: the call's options, how the data were loaded, and the versions."""
    origin = data.origin if data else None
    return {
        **options,
        "data": origin and {"source": origin.source, **origin.options},
        "versions": _versions(),
    }


@cache
def _versions() -> dict[str, str]:
    return {"margincv": __version__} | {name: version(name) for name in ("numpy", "pandas", "scikit-learn", "scipy")}


def _schemes(chosen: set[str]) -> list[Scheme]:
    return list(dict.fromkeys(method.scheme for method in METHODS if method.id in chosen and method.scheme))


def _unlabelled_probe(data: Dataset, m: int) -> dict[str, Probe]:
    points = data.unlabelled
    if points is None and data.population:
        points = fresh_rows(data.population, UNLABELLED_ROWS, UNLABELLED).features
    rows = slice(max(1, _MAX_UNLABELLED_SCORES // (m + 1)))
    return {UNLABELLED: Probe(points, [rows] * (m + 1))} if points else {}


def _fit(
    fitter: Fitter,
    settings: Settings,
    folds: Sequence[Indices],
    probes: Mapping[str, Probe],
    schemes: list[Scheme],
) -> Run:
    done, total = len(folds) + 1, count_fits(fitter.data, settings)
    with progress.part(0, done, total):
        scores = fitter.folds(folds, probes)
    resamples = {}
    for scheme in schemes:
        splits = scheme.splits(fitter.data, stream(settings.seed, scheme.name))
        with progress.part(done, len(splits), total):
            resamples[scheme] = fitter.held_out(splits)
        done += len(splits)
    return Run(fitter.design, fitter.learner, fitter.params, replace(settings, scale=fitter.scale), scores, resamples)
