"""A rule on scores that were made elsewhere. Nothing is trained."""

import pickle
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from margincv.core.arrays import Floats
from margincv.core.errors import InputError, look_up
from margincv.core.settings import Settings
from margincv.cutoffs.aims import Aim, is_guided
from margincv.cutoffs.bands import ScoredRows
from margincv.cutoffs.rounds import rounds_within
from margincv.data.containers import is_foreign_frame, to_array
from margincv.data.dataset import Dataset
from margincv.data.features import Features, as_features
from margincv.data.reading.upload import Upload
from margincv.estimates.evidence import Evidence
from margincv.estimates.parts import Parts
from margincv.estimates.scorecard import Scorecard
from margincv.fitting.held_out import as_predictions
from margincv.learners.adapter.fitted import fitted_outputs
from margincv.measures.predictions import Predictions
from margincv.resampling.schemes import RESERVED
from margincv.resampling.splits import Split
from margincv.resampling.validation import Validation
from margincv.studies.decide.grounds import Basis, Grounds, check_size, fixed_grounds
from margincv.studies.decide.new_rows import NewRows
from margincv.studies.decide.ruling import RuleMaker, RuleSubject
from margincv.studies.decide.scorer import Scorer, check_repeatable, scored_rows
from margincv.studies.score import Scored, ScoredModel


@dataclass(frozen=True, eq=False)
class ColumnScorer(Scorer):
    """New rows bring their own scores: alone, or in the one input column of `data`."""

    def read(self, source: Any) -> NewRows:
        is_table = isinstance(source, pd.DataFrame | Dataset | str | PathLike | Upload) or is_foreign_frame(source)
        if not is_table:
            values = source if isinstance(source, pd.Series) else to_array(source)
            if np.shape(values)[1:] not in ((), (1,)) or not np.ndim(values):
                raise InputError("This rule cuts given scores, so it needs one score for each new row; pass those.")
            source = pd.DataFrame(values).set_axis(self.data.features.names, axis=1)
        return super().read(source)

    def scores(self, features: Features) -> Floats:
        return features.numbers[:, 0]


@dataclass(frozen=True, eq=False)
class FittedScorer(Scorer):
    """The user's classifier is `pickled`, so that fitting theirs again cannot change the rule."""

    pickled: bytes

    def scores(self, features: Features) -> Floats:
        outputs = fitted_outputs(pickle.loads(self.pickled), features.given, self.data.classes)
        return scored_rows(as_predictions(outputs, np.ones(len(features)))).scores


def rules_on_scores(scored: Scored, name: object, aim: Aim, settings: Settings) -> RuleMaker:
    """With no `name` it takes the best model, and shares δ among them all to pay for that pick."""
    model = scored.best if name is None else look_up("model", name, scored.models)
    rivals = len(scored.models) if name is None else 1
    if model.scores is None:
        raise InputError(f"“{model.name}” holds labels, which have no cut-off; give its probabilities or scores.")
    data = scored.data
    check_size(len(data))
    validation = Validation(
        id="test",
        reason="The scores were given, and judged as they are.",
        table=data,
        no_guarantee=scored.no_guarantee,
        unchecked=data.waived if scored.asked["checks"] else ("checks",),
        warnings=tuple(scored.warnings),
    )
    basis = Basis(
        source="given",
        rows=ScoredRows(model.scores, data.y > 0),
        scorer=_scorer(scored, model),
        no_guarantee=scored.no_guarantee,
    )
    named = model.name if name is not None or len(scored.asked["predictions"]) > rivals else None
    subject = RuleSubject(
        validation,
        f"“{model.name}”" + f", the best of {rivals}" * (rivals > 1),
        {"learner": named, **aim.options, "seed": settings.seed, "delta": settings.delta},
        scoring=scored.describe().call,
    )
    return RuleMaker(aim, _grounds(basis, model, aim, settings), settings.delta / rivals, subject)


def _scorer(scored: Scored, model: ScoredModel) -> Scorer:
    data = scored.data
    inputs = model.inputs
    if inputs is not None:
        table = Dataset(inputs, np.ones(len(inputs)), data.classes, label=data.label, recipe=data.recipe)
        scorer = FittedScorer(table, cloudpickle.dumps(model.classifier))
        check_repeatable(scorer, inputs)
        return scorer
    asked = scored.asked["predictions"]
    column = str(asked[model.name] if isinstance(asked, dict) else model.name)
    recipe = replace(data.recipe, inputs=[column]) if data.recipe and column in data.recipe.blank.columns else None
    features = as_features(pd.DataFrame({column: [0.0]}))
    return ColumnScorer(Dataset(features, np.ones(1), data.classes, label=data.label, recipe=recipe))


def _grounds(basis: Basis, model: ScoredModel, aim: Aim, settings: Settings) -> Grounds:
    if is_guided(aim) and not basis.no_guarantee:
        # There are no training rows to plan the order of testing on, so a third of these are spent on it.
        (split,) = RESERVED.resample(model.data, settings.seed).splits
        rows = basis.rows
        basis = replace(basis, guide=rows.take(split.test), rows=rows.take(split.training_rows(len(rows))))
        return fixed_grounds(basis, settings)
    card = model.scorecard
    grounds = fixed_grounds(basis, settings, model.data.groups)
    if not (card.forecast and card.parts):
        return grounds
    rounds = rounds_within(basis.rows, _forward(card.parts)) if card.parts.kind == "period" else grounds.rounds
    return Grounds(basis, rounds, partial(_forecast, card, settings.delta))


def _forward(periods: Parts) -> list[Split]:
    """Each period but the first, with the rows of those before it."""
    known = periods.of_row >= 0
    return [
        Split(np.flatnonzero(periods.holds(period)), np.flatnonzero(known & (periods.of_row < period)))
        for period in range(1, len(periods))
    ]


def _forecast(card: Scorecard, delta: float, predictions: Predictions) -> Scorecard:
    return Scorecard(Evidence.given(predictions, card.evidence.groups), delta, card.parts, forecast=True)
