"""The only caller of learners: batches, workers, progress and the cache."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from margincv import cache, progress
from margincv.arrays import Floats, Indices
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.errors import InputError, TooManyRowsError
from margincv.learners.adapter import OWN_CLASSIFIER
from margincv.learners.base import Models, Trainer
from margincv.learners.catalog import choose_learner
from margincv.parameters import Params
from margincv.preprocessing import Design
from margincv.scores import FitFacts, FoldScores, HeldOutScores, mistakes
from margincv.splits import WHOLE, Split

T = TypeVar("T", bound=cache.Measured)


@dataclass(frozen=True)
class Probe:
    """Extra points to score while the models exist. `rows` gives each fit's share, the final fit's last."""

    points: Features
    rows: Sequence[slice | None]


class Fitter:
    """One learner on one table. Batches share its trainer, and no batch is fitted twice."""

    def __init__(
        self,
        data: Dataset,
        learner: object,
        params: Params | None = None,
        *,
        scale: str | None = None,
        seed: int = 0,
    ) -> None:
        self.data = data
        self.learner, self.params = choose_learner(learner, params)
        self.scale = scale or ("fixed" if data.ranges or data.levels else "fold")
        self.seed = seed
        # Without its population, so that nothing below can reach the truth.
        self.design = Design(replace(data, population=None), self.scale)
        self._batches: dict[Hashable, Any] = {}
        self._check_data()

    def seconds(self, fits: int) -> float:
        """A rough time for this many fits."""
        return fits * self.learner.seconds(len(self.data), self.design.width, self.params)

    def held_out(self, splits: Sequence[Split]) -> HeldOutScores:
        """Fit on each training set and score its test rows."""
        return self._remember(("held out", _key(splits)), lambda: self._held_out(splits))

    def folds(self, folds: Sequence[Indices], probes: Mapping[str, Probe]) -> FoldScores:
        """The paper's m + 1 fits, with their training margins."""
        splits = [Split(fold) for fold in folds]
        probed = [part for name, p in probes.items() for part in (name, p.points.fingerprint, p.rows)]
        key = ("folds", _key(splits), cache.fingerprint(*probed))
        return self._remember(key, lambda: self._folds(splits, probes))

    def score(self, split: Split, points: Features) -> Floats:
        """Fit on one training set and score extra points."""
        key = ("points", _key([split]), points.fingerprint)
        return self._remember(key, lambda: self._tidy(next(self._fit([split]))[1].score(0, points)))

    def _check_data(self) -> None:
        rows, limit = len(self.data), self.learner.max_rows
        for name, count in self.data.class_counts.items():
            if count == rows:
                raise InputError(f"All {rows:,} rows are {name!r}, but 2 classes are needed; use more rows.")
        if limit and rows > limit:
            raise TooManyRowsError(
                f"{self.learner.label} can manage {limit:,} rows, but the table has {rows:,}; "
                f"take a random subsample with n = {limit}, or choose another learner.",
                limit,
            )

    @cached_property
    def _trainer(self) -> Trainer:
        return self.learner.trainer(self.design, self.params, self.seed)

    def _remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._batches:
            # A user's classifier has no dependable identity, so its scores stay out of the shared cache.
            if self.learner.id == OWN_CLASSIFIER:
                self._batches[key] = compute()
            else:
                problem = (self.data.fingerprint, self.learner.id, repr(self.params), self.scale, self.seed)
                self._batches[key] = cache.remember((problem, key), compute)
        batch: T = self._batches[key]
        return batch

    def _tidy(self, scores: Floats) -> Floats:
        """Only a user's classifier may break a tie toward −1; see `scores`."""
        return scores if self.learner.id == OWN_CLASSIFIER else scores + 0.0

    def _fit(self, splits: Sequence[Split]) -> Iterator[tuple[Sequence[int], Models]]:
        """Batches of models, each with the places of its splits."""
        y = self.data.y
        total, ordinary = y.sum(), []
        for place, split in enumerate(splits):
            if split.train is None:
                balance = (total - y[split.test].sum()) / (len(y) - len(split.test))
            else:
                balance = y[split.train].mean()
            if abs(balance) == 1:
                yield [place], _Constant(self.design, [split], [FitFacts(constant=True)], balance)
            else:
                ordinary.append(place)
        for start in range(0, len(ordinary), self._trainer.batch_size):
            progress.report(start / len(ordinary))
            places = ordinary[start : start + self._trainer.batch_size]
            yield places, self._trainer.fit([splits[place] for place in places])

    def _held_out(self, splits: Sequence[Split]) -> HeldOutScores:
        fits: dict[int, tuple[Floats, FitFacts]] = {}
        for places, models in self._fit(splits):
            fits.update(zip(places, zip(models.score_held_out(), models.facts, strict=True), strict=True))
        return self._gather(splits, fits)

    def _gather(self, splits: Sequence[Split], fits: Mapping[int, tuple[Floats, FitFacts]]) -> HeldOutScores:
        return HeldOutScores(
            self.data.y,
            np.concatenate([split.test for split in splits]),
            self._tidy(np.concatenate([fits[place][0] for place in range(len(splits))])),
            np.array([len(split.test) for split in splits]),
            [fits[place][1] for place in range(len(splits))],
        )

    def _folds(self, splits: Sequence[Split], probes: Mapping[str, Probe]) -> FoldScores:
        y, m = self.data.y, len(splits)
        fits: dict[int, tuple[Floats, FitFacts]] = {}
        ranked: dict[int, Floats] = {}
        row_margins = np.full(len(y), np.inf)
        training_errors = np.zeros(m + 1, dtype=np.intp)
        probed = {name: [np.empty(0)] * (m + 1) for name in probes}
        for places, models in self._fit([*splits, WHOLE]):
            for fit, (place, scores) in enumerate(zip(places, self._tidy(models.score_table()), strict=True)):
                test = models.splits[fit].test
                fits[place] = (scores[test] if place < m else scores.copy(), models.facts[fit])
                wrong, margins = mistakes(y, scores), y * scores
                wrong[test], margins[test] = False, np.inf
                training_errors[place] = np.count_nonzero(wrong)
                np.minimum(row_margins, margins, out=row_margins)
                margins = np.sort(margins)[: len(y) - len(test)]
                ranked[len(margins)] = np.minimum(ranked.get(len(margins), margins), margins)
                if place == m - 1:
                    holdout_margins = margins
                for name, probe in probes.items():
                    if rows := probe.rows[place]:
                        probed[name][place] = self._tidy(models.score(fit, probe.points.take(rows)))
        final, final_facts = fits[m]
        held_out = self._gather(splits, fits)
        return FoldScores(held_out, final, final_facts, ranked, holdout_margins, row_margins, training_errors, probed)


@dataclass
class _Constant(Models):
    """What a training set with one class gives."""

    design: Design
    splits: Sequence[Split]
    facts: Sequence[FitFacts]
    sign: float

    def score(self, fit: int, points: Features) -> Floats:
        return np.full(len(points), self.sign)


def _key(splits: Sequence[Split]) -> str:
    parts = [part for split in splits for part in split if part is not None]
    sizes = np.array([(len(test), -1 if train is None else len(train)) for test, train in splits])
    return cache.fingerprint(np.concatenate(parts), sizes)
