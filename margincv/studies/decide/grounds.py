"""The scores that a rule is chosen on, and the fits that give them. No aim but its kind bears on a fit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import comb
from typing import Literal

import numpy as np

from margincv.core.arrays import Indices
from margincv.core.errors import Fix, InputError
from margincv.core.settings import Settings
from margincv.cutoffs.aims import Aim, CostAim, is_guided
from margincv.cutoffs.bands import ScoredRows
from margincv.cutoffs.rounds import Round, rounds_within
from margincv.estimates.evidence import Evidence
from margincv.estimates.scorecard import Scorecard
from margincv.estimates.validated import scorecard_of
from margincv.fitting.fitter import Fitter
from margincv.measures.fits import FitFacts, HeldOut, fit_notes
from margincv.measures.predictions import Predictions
from margincv.resampling.nesting import folds_of, single_pass, without_each_pair
from margincv.resampling.resampling import Resampling
from margincv.resampling.schemes import RESERVED
from margincv.resampling.splits import WHOLE, Split
from margincv.resampling.validation import Validation
from margincv.runtime import progress
from margincv.runtime.streams import stream
from margincv.studies.decide.scorer import ModelScorer, Scorer, check_repeatable, scored_rows

LEAST_ROWS = 10
_GUIDE_FOLDS = 5
# Many, so that each round's choice is nearly the final one. They cost no fit.
_ROUNDS = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Basis:
    """What a rule rests on. `rows` are those that it was chosen on, with their scores from a model that never saw them.

    They are reserved from the table, or a test table's, or every row's under the validation, or scores that were given.
    """

    source: Literal["reserved", "test", "validation", "given"]
    rows: ScoredRows
    scorer: Scorer
    trained_rows: int | None = None
    # Rows that had no part in those, from which the order of testing is planned.
    guide: ScoredRows | None = None
    no_guarantee: str = ""
    troubles: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Grounds:
    """`rounds` cross-validate the choice, and `scorecard` measures the calls that they give."""

    basis: Basis
    rounds: Iterable[Round]
    scorecard: Callable[[Predictions], Scorecard]


def fixed_grounds(basis: Basis, settings: Settings, groups: Indices | None = None) -> Grounds:
    """For one model's scores. `groups` are by the basis's rows."""
    splits = folds_of(np.arange(len(basis.rows)), _ROUNDS, stream(settings.seed, "rounds"), groups)
    return Grounds(
        basis,
        rounds_within(basis.rows, splits),
        lambda predictions: Scorecard(Evidence.given(predictions, groups), settings.delta),
    )


def check_size(rows: int, what: str = "The table") -> None:
    if rows < LEAST_ROWS:
        raise InputError(f"{what} has {rows:,} rows, but a cut-off needs at least {LEAST_ROWS}; use more rows.")


@dataclass(frozen=True, eq=False)
class Groundwork:
    """The fits for one aim, before they are made."""

    validation: Validation
    settings: Settings
    fitter: Fitter
    aim: Aim

    def __post_init__(self) -> None:
        check_size(len(self.fitter.data))
        if self.validation.test:
            check_size(len(self.validation.test), "The test table")

    @property
    def reserves(self) -> bool:
        """Rows are kept from the model only to certify it, so an estimate's model is trained on them all."""
        return not (self.validation.test or self.validation.no_guarantee or isinstance(self.aim, CostAim))

    @property
    def fits(self) -> int:
        if self.reserves or self.validation.test:
            return 1 + _GUIDE_FOLDS * is_guided(self.aim)
        return 1 + len(self._outer) + (0 if self._outer.ordered else comb(len(self._outer), 2))

    def run(self) -> Grounds:
        steps = progress.Steps(self.fits)
        data = self.fitter.data
        split = self.validation.resample(RESERVED, self.settings.seed).splits[0] if self.reserves else WHOLE
        with steps.take(1):
            scorer = ModelScorer(data, self.fitter.model(split))
        if self.fitter.learner.is_own:
            check_repeatable(scorer, data.features)
        if self.reserves or self.validation.test:
            return self._on_fresh_rows(scorer, split, steps)
        return self._under_validation(scorer, steps)

    def _on_fresh_rows(self, scorer: ModelScorer, split: Split, steps: progress.Steps) -> Grounds:
        data = self.fitter.data
        fresh = self.validation.test or data.take(split.test)
        trained = split.training_rows(len(data))
        guide = None
        facts: list[FitFacts] = [scorer.model.facts]
        if is_guided(self.aim):
            with steps.take(_GUIDE_FOLDS):
                held_out = self.fitter.held_out(self._folds_of(trained))
            guide = scored_rows(held_out.predictions)
            facts += held_out.facts
        basis = Basis(
            source="test" if self.validation.test else "reserved",
            rows=scorer.scored(fresh.features, fresh.y),
            scorer=scorer,
            trained_rows=len(trained),
            guide=guide,
            no_guarantee=self.validation.no_guarantee,
            troubles=fit_notes(facts),
        )
        return fixed_grounds(basis, self.settings, fresh.groups)

    def _under_validation(self, scorer: ModelScorer, steps: progress.Steps) -> Grounds:
        outer = self._outer
        with steps.take(len(outer)):
            held_out = replace(self.fitter.held_out(outer.splits), repeats=outer.repeats, names=outer.names)
        with steps.take(self.fits - len(outer) - 1):
            rounds = list(
                self._forward_rounds(held_out.predictions) if outer.ordered else self._nested_rounds(held_out)
            )
        if not any(len(each.rows) for each in rounds):
            raise InputError(
                "There are too few periods to choose a cut-off on some and test it on later ones", Fix("time")
            )
        basis = Basis(
            source="validation",
            rows=scored_rows(held_out.predictions),
            scorer=scorer,
            trained_rows=len(self.fitter.data),
            no_guarantee=self.validation.no_guarantee,
            troubles=fit_notes([scorer.model.facts, *held_out.facts]),
        )
        return Grounds(basis, rounds, partial(self._scorecard, held_out))

    def _forward_rounds(self, predictions: Predictions) -> Iterator[Round]:
        """Each period's rule is chosen on the earlier periods' predictions, so the first judges no row."""
        scored = scored_rows(predictions)
        for place, split in enumerate(self._outer.splits):
            earlier = np.isin(predictions.rows, split.training_rows(len(self.fitter.data)))
            judged = (predictions.split_of == place) & earlier.any()
            yield Round(
                scored.take(earlier) if earlier.any() else scored, scored.take(judged), predictions.rows[judged]
            )

    def _nested_rounds(self, outer: HeldOut) -> Iterator[Round]:
        """The other folds' own predictions would not do: their models trained on the rows to be judged."""
        n = len(self.fitter.data)
        pairs = without_each_pair(self._outer, n)
        inner = self.fitter.held_out(list(pairs.values())).predictions if pairs else None
        for place, split in enumerate(self._outer.splits):
            trained = split.training_rows(n)
            own = [order for order, pair in enumerate(pairs) if place in pair]
            found = inner.where(np.isin(inner.split_of, own) & np.isin(inner.rows, trained)) if inner else None
            # With two splits or fewer, no pair leaves a row to train on.
            found = found or self.fitter.held_out(self._folds_of(trained)).predictions
            judged = outer.predictions.of_splits(place, place + 1)
            yield Round(scored_rows(found), scored_rows(judged), judged.rows)

    def _scorecard(self, outer: HeldOut, predictions: Predictions) -> Scorecard:
        return scorecard_of(replace(outer, predictions=predictions), self.validation, self.settings.delta)

    def _folds_of(self, rows: Indices) -> list[Split]:
        if len(rows) < 2:
            raise InputError("A split trains on one row, which is too few to choose a cut-off on", Fix("validation"))
        return folds_of(rows, _GUIDE_FOLDS, stream(self.settings.seed, "guide"), self.fitter.data.groups)

    @cached_property
    def _outer(self) -> Resampling:
        return single_pass(self.validation.headline(self.settings.seed), len(self.fitter.data))
