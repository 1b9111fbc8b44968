"""One learner on one table: splits in, predictions and margins out."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from margincv.core.errors import Fix, InputError
from margincv.core.parameters import Params
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.data.sparse_columns import as_columns
from margincv.fitting.folds import BatchMargins, FoldJob, FoldTally
from margincv.fitting.held_out import Tested, as_predictions, completed, in_order
from margincv.fitting.memory import FitMemory, splits_key
from margincv.fitting.model import KeptModel
from margincv.fitting.schedule import FitOrder, Scheduler
from margincv.learners.base import Models
from margincv.learners.catalog import choose_learner
from margincv.learners.outputs import Outputs
from margincv.learners.preprocessing import Design
from margincv.measures.fits import FinalFit, FitFacts, FoldFits, HeldOut
from margincv.resampling.splits import WHOLE, EachRow, Split
from margincv.runtime import threads


class Fitter:
    """Nothing that it has fitted is fitted again."""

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
        self._check_data()
        as_table = as_columns if self.learner.sparse_seconds else Features.as_table
        features = data.features if self.learner.is_own else as_table(data.features)
        # Without its population, so that nothing below can reach the truth.
        self.design = Design(replace(data, features=features, population=None), self.scale)
        self._scheduler = Scheduler(self.design, self.learner, self.params, seed)
        self._memory = FitMemory(self._problem())

    def seconds(self, fits: int, m: int | None = None) -> float:
        """A rough time for this many fits, of which the paper's m + 1 may be a part."""
        return self._scheduler.seconds(fits, m)

    def held_out(self, splits: Sequence[Split]) -> HeldOut:
        """Fit on each training set, and predict its test rows."""
        if isinstance(splits, EachRow):
            return self._memory.recall("leave-one-out", lambda: self._by_formula() or self._held_out(list(splits)))
        return self._memory.recall(("held out", splits_key(splits)), lambda: self._held_out(splits))

    def folds(self, job: FoldJob, then: Sequence[Split] = ()) -> FoldFits:
        """The paper's m + 1 fits, with their training margins.

        `then` is what `held_out` will be asked for next. It is fitted now, on a core that would otherwise wait.
        """

        def fit() -> FoldFits:
            if not then:
                return self._folds([job])[0]
            batches: list[Tested] = []
            (fits,) = self._folds([job], self._testing(then, batches))
            self._memory.recall(("held out", splits_key(then)), lambda: self._collected(then, batches))
            return fits

        return self._memory.recall(job.key, fit)

    def held_out_of(self, job: FoldJob) -> HeldOut:
        """`held_out` of the job's folds, with no further fits. The job must test them apart."""

        def read() -> HeldOut:
            fits = self.folds(job)
            return HeldOut(fits.held_out, fits.facts[:-1])

        return self._memory.recall(("held out", splits_key(job.folds)), read)

    def fit_together(self, jobs: Sequence[FoldJob]) -> None:
        """Fit now what `folds` will be asked for, in fuller batches."""
        keys = tuple(job.key for job in jobs)
        fitted = self._memory.recall(keys, lambda: self._folds(jobs))
        for key, fits in zip(keys, fitted, strict=True):
            self._memory.keep(key, fits)

    def outputs(self, split: Split, points: Features) -> Outputs:
        """Fit on one training set, and predict further points."""
        return self._on_points(split, points).outputs

    def test(self, split: Split, test: Dataset) -> HeldOut:
        """Fit on one training set, and predict the rows of another table."""
        tested = self._on_points(split, test.features)
        return HeldOut(as_predictions(tested.outputs, test.y), tested.facts)

    def final_fit(self) -> FinalFit:
        """What `folds` would say of the fit on all rows, without the other m."""
        tested = self._on_points(WHOLE, self.design.data.features)
        return FinalFit(np.sort(tested.outputs.score * self.data.y), tested.facts[0])

    def model(self, split: Split) -> KeptModel:
        """Fit on one training set, and keep the model."""

        def fit() -> KeptModel:
            batches: list[Models] = []
            self._scheduler.run(FitOrder([split], lambda places, models: models, batches.append))
            return KeptModel(self.learner, batches[0])

        return self._memory.recall_model(("model", splits_key([split])), fit, self.data)

    def _problem(self) -> Hashable | None:
        if own := self.learner.own:
            # A classifier passed from Python may read state that changes between calls, so its fits are not shared.
            return own.path and (own.content, self.data.fingerprint_as_given, self.seed)
        seed = self.seed if self.learner.uses_seed else None
        return self.data.fingerprint, self.learner.id, repr(self.params), self.scale, seed

    def _check_data(self) -> None:
        rows = len(self.data)
        for name, count in self.data.class_counts.items():
            if count == rows:
                raise InputError(f"All {rows:,} rows are {name!r}, but 2 classes are needed; use more rows.")
        limit = self.learner.max_rows
        if limit and rows > limit:
            raise InputError(
                f"{self.learner.label} can manage {limit:,} rows, but the table has {rows:,}; "
                f"take a random subsample with n = {limit}, or choose another learner.",
                Fix("n", limit),
            )

    def _by_formula(self) -> HeldOut | None:
        """Leave-one-out, if the learner can do without its fits."""
        formula = self.learner.left_out_decisions
        with threads.serial_blas.held():
            decisions = formula(self.design, self.params) if formula else None
        if decisions is None:
            return None
        rows = len(decisions)
        outputs = Outputs(np.sign(decisions), decisions)
        return HeldOut(as_predictions(outputs, self.data.y, sizes=np.ones(rows, np.intp)), [FitFacts()] * rows)

    def _held_out(self, splits: Sequence[Split]) -> HeldOut:
        batches: list[Tested] = []
        singles = all(train is None and len(test) == 1 for test, train in splits)
        self._scheduler.run(self._testing(splits, batches), leave_one_out=singles)
        return self._collected(splits, batches)

    def _testing(self, splits: Sequence[Split], batches: list[Tested]) -> FitOrder[Tested]:
        # `read` may be sent to a worker, which must not get all that this fitter remembers.
        learner = self.learner

        def read(places: list[int], models: Models) -> Tested:
            return Tested(places, completed(learner, models.predict_held_out()), models.facts)

        return FitOrder(splits, read, batches.append)

    def _collected(self, splits: Sequence[Split], batches: Sequence[Tested]) -> HeldOut:
        sizes = np.array([len(test) for test, _ in splits])
        rows = np.concatenate([test for test, _ in splits])
        outputs, facts = in_order(batches, sizes)
        return HeldOut(as_predictions(outputs, self.data.y, rows, sizes), facts)

    def _folds(self, jobs: Sequence[FoldJob], *further: FitOrder[Tested]) -> "_SeveralFoldFits":
        """A batch may span several jobs, so each job's tally reads its own run of the batch's fits."""
        tallies = [FoldTally(job, self.data.y, self.learner) for job in jobs]
        owners = [(owner, place) for owner, job in enumerate(jobs) for place in range(len(job.splits))]

        def read(places: list[int], models: Models) -> list[tuple[int, BatchMargins]]:
            table = models.predict_table()
            parts = []
            start = 0
            for owner, run in groupby((owners[place] for place in places), itemgetter(0)):
                own_places = [place for _, place in run]
                fits = slice(start, start + len(own_places))
                parts.append((owner, tallies[owner].read(own_places, models, fits, table.apply(itemgetter(fits)))))
                start = fits.stop
            return parts

        def keep(parts: list[tuple[int, BatchMargins]]) -> None:
            for owner, margins in parts:
                tallies[owner].add(margins)

        self._scheduler.run(FitOrder([split for job in jobs for split in job.splits], read, keep), *further)
        return _SeveralFoldFits(tally.fits() for tally in tallies)

    def _on_points(self, split: Split, points: Features) -> Tested:
        def read(places: list[int], models: Models) -> Tested:
            return Tested(places, completed(self.learner, models.predict(0, points)), models.facts)

        def fit() -> Tested:
            batches: list[Tested] = []
            self._scheduler.run(FitOrder([split], read, batches.append))
            return batches[0]

        return self._memory.recall(("points", splits_key([split]), points.fingerprint), fit)


class _SeveralFoldFits(list[FoldFits]):
    @property
    def nbytes(self) -> int:
        return sum(fits.nbytes for fits in self)
