"""The path that every study takes: fit what the chosen methods read, then let each read it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from margincv.bounds.run import Run
from margincv.checks.choice import choose_validation
from margincv.core.settings import Settings
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.estimates.evidence import Evidence
from margincv.estimates.methods import About
from margincv.estimates.validated import scorecard_of
from margincv.fitting.fitter import Fitter
from margincv.fitting.folds import FoldJob, Probe
from margincv.fitting.held_out import as_predictions
from margincv.fitting.memory import splits_key
from margincv.measures.breakdown import UnmeasurableError
from margincv.measures.catalog import ERROR
from margincv.measures.fits import FinalFit, HeldOut
from margincv.measures.predictions import Predictions
from margincv.resampling.resampling import Resampling
from margincv.resampling.schemes import REPEATED_CV, RESERVED, Scheme, takes_one_pass
from margincv.resampling.splits import WHOLE, Split
from margincv.resampling.validation import Validation
from margincv.runtime import progress
from margincv.studies.evaluate.result import Evaluation
from margincv.studies.evaluate.truth import UNLABELLED_ROWS, fresh_rows, truth_probe, truth_rows
from margincv.studies.evaluate.workload import Workload

FINAL: Sequence[About] = ("final",)
_OF_THE_FOLDS: Sequence[About] = ("holdout", "random_fold")

# Every fit predicts every unlabelled point, so their number falls as the folds grow.
_MAX_UNLABELLED_PREDICTIONS = 2_000_000


@dataclass(frozen=True, eq=False)
class Assessment(Workload):
    """One evaluation before it runs. A fitter refits nothing that it has fitted for an earlier one.

    The models that `about` names get their truth measured on `unseen`, which must be in random order, or else on a
    synthetic source's fresh rows.
    """

    fitter: Fitter
    about: Sequence[About] = FINAL
    unseen: Dataset | None = None

    @cached_property
    def job(self) -> FoldJob | None:
        """The paper's m + 1 fits, if a method reads them or a truth is about one of the first m."""
        if not (self.reads_folds or any(model in _OF_THE_FOLDS for model in self.about)):
            return None
        folds = self.validation.folds(self.settings).splits
        unseen = self._truth_rows
        probed = [model for model in self.about if model != "reserved"]
        probes: dict[str, Probe] = {model: truth_probe(unseen, model, len(folds)) for model in probed if unseen}
        return FoldJob(folds, probes, self._unlabelled(len(folds)), tests_apart=self._shares_fits)

    @cached_property
    def _shares_fits(self) -> bool:
        """Whether the m folds are the headline's, and their fits serve both.

        Not if the learner solves its fits in batches, whose rounding would make the headline depend on m.
        """
        validation, settings = self.validation, self.settings
        if self.fitter.learner.solves_together or not (self.reads_folds and self.reads_validation):
            return False
        if not (validation.is_repeated_cv and takes_one_pass(validation.data)):
            return False
        return splits_key(validation.folds(settings).splits) == splits_key(validation.headline(settings.seed).splits)

    @property
    def _headline_fits(self) -> int:
        return 0 if self._shares_fits else self.validation.headline_fits

    @property
    def _after_folds(self) -> Sequence[Split]:
        """The reserved rows' split, if its lone fit comes next."""
        is_next = self._shares_fits and self.schemes[:1] == [RESERVED] and "reserved" not in self.about
        return [self._reserved] if is_next else ()

    def fit(self) -> Run:
        fitter, validation = self.fitter, self.validation
        steps = progress.Steps(self.count_fits())
        with steps.take(len(self.job.splits) if self.job else 0):
            folds = fitter.folds(self.job, self._after_folds) if self.job else None
        with steps.take(self.fits_final_alone):
            final = FinalFit(folds.final_margins, folds.final_facts) if folds else self._final_alone()
        resampled: dict[str, HeldOut] = {}
        scorecard = None
        if self.reads_validation:
            with steps.take(self._headline_fits):
                held_out = self._validated()
            resampled[REPEATED_CV.id if validation.is_repeated_cv else "validation"] = held_out
            scorecard = scorecard_of(held_out, validation, self.settings.delta)
        for scheme in self.schemes:
            with steps.take(scheme.fits(validation.resampled)):
                resampled[scheme.id] = self._resampled(scheme)
        # Without the population, so that no method can reach the truth.
        table = validation.table
        blind = replace(validation, table=replace(table, population=None)) if table.population else validation
        settings = self.settings.at_scale(fitter.scale)
        return Run(blind, settings, resampled, folds, scorecard, fitter.design, fitter.learner, fitter.params, final)

    def run(self) -> Evaluation:
        run = self.fit()
        about_error = run if run.measure is ERROR else replace(run, settings=replace(run.settings, measure=ERROR.id))
        results = {}
        unmet = dict(self.unmet)
        for method in self.methods:
            try:
                results[method.entry] = method.compute(about_error if self.measure_of(method) == ERROR.id else run)
            except UnmeasurableError as reason:
                unmet[method.entry] = str(reason)
        learner = run.learner.spec(run.params)
        return Evaluation(self.validation, learner, run.fitted, results, unmet, self._unseen_evidence(run))

    def _validated(self) -> HeldOut:
        if test := self.validation.test:
            return self.fitter.test(WHOLE, test)
        if self.job and self.job.tests_apart:
            return self.fitter.held_out_of(self.job)
        return self._held_out(self.validation.headline(self.settings.seed))

    def _final_alone(self) -> FinalFit | None:
        fitter = self.fitter
        return fitter.final_fit() if self.fits_final_alone and fitter.learner.function_class(fitter.params) else None

    def _resampled(self, scheme: Scheme) -> HeldOut:
        if not (scheme is RESERVED and "reserved" in self.about):
            return self._held_out(self.validation.resample(scheme, self.settings.seed))
        # The model is kept, so that its truth is that of the very fit that was tested.
        data = self.fitter.data
        rows = self._reserved.test
        model = self.fitter.model(self._reserved)
        return HeldOut(as_predictions(model.outputs(data.features.take(rows)), data.y, rows), [model.facts])

    @cached_property
    def _reserved(self) -> Split:
        return self.validation.resample(RESERVED, self.settings.seed).splits[0]

    def _held_out(self, resampling: Resampling) -> HeldOut:
        return replace(self.fitter.held_out(resampling.splits), repeats=resampling.repeats, names=resampling.names)

    @cached_property
    def _truth_rows(self) -> Dataset | None:
        return self.unseen or (truth_rows(self.validation.table) if self.about else None)

    def _unseen_evidence(self, run: Run) -> dict[About, Evidence]:
        unseen = self._truth_rows
        if unseen is None:
            return {}
        fitted = [model for model in self.about if model != "reserved" or RESERVED in self.schemes]
        with progress.part(1, 0, 1):
            predictions = {model: self._on_unseen(run, model, unseen) for model in fitted}
        return {model: Evidence(found, "given", groups=unseen.groups) for model, found in predictions.items()}

    def _on_unseen(self, run: Run, model: About, unseen: Dataset) -> Predictions:
        if model == "reserved":
            return as_predictions(self.fitter.model(self._reserved).outputs(unseen.features), unseen.y)
        return run.folds.probed[model] if run.fold_fits else self.fitter.test(WHOLE, unseen).predictions

    def _unlabelled(self, m: int) -> Features | None:
        if self.validation.no_guarantee or not any(method.reads_unlabelled for method in self.methods):
            return None
        data = self.validation.table
        points = data.unlabelled
        if points is None and data.population:
            points = fresh_rows(data.population, UNLABELLED_ROWS, "unlabelled").features
        most = max(1, _MAX_UNLABELLED_PREDICTIONS // (m + 1))
        return points.take(slice(most)) if points and len(points) > most else points


def assess(
    fitter: Fitter,
    settings: Settings,
    validation: Validation | None = None,
    *,
    about: Sequence[About] = FINAL,
    unseen: Dataset | None = None,
) -> Evaluation:
    """By default under the validation that the settings give the fitter's table."""
    return Assessment(validation or choose_validation(fitter.data, settings), settings, fitter, about, unseen).run()


def fit_ahead(assessments: Sequence[Assessment]) -> None:
    """Let one fitter's assessments, which differ in m, fit their folds in the same batches."""
    if jobs := [assessment.job for assessment in assessments if assessment.job]:
        assessments[0].fitter.fit_together(jobs)
