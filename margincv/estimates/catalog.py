"""Every estimate, in the order in which it is shown."""

from margincv.estimates import margin
from margincv.estimates.results import Estimate
from margincv.methods import Method

ESTIMATES: dict[str, Method[Estimate]] = {
    method.id: method
    for method in (
        Method(
            id="resubstitution",
            label="Resubstitution",
            help="The final model's error on the rows it trained on. It usually flatters.",
            compute=lambda run: margin.resubstitution(run.folds),
        ),
        Method(
            id="holdout",
            label="Holdout",
            help="The error on the last fold of a model trained without it. Fair, but noisy.",
            compute=lambda run: margin.holdout(run.folds),
            about="holdout",
        ),
        Method(
            id="cv",
            label="Cross-validation",
            help="The mean error over the folds, each held out in turn.",
            compute=lambda run: margin.cross_validation(run.folds),
        ),
        Method(
            id="margin_resubstitution",
            label="Resubstitution at margin γ",
            help="Resubstitution, counting right answers less confident than γ as errors.",
            compute=lambda run: margin.resubstitution(run.folds, run.settings.gamma),
        ),
        Method(
            id="margin_holdout",
            label="Holdout at margin γ",
            help="Holdout, counting right answers less confident than γ as errors.",
            compute=lambda run: margin.holdout(run.folds, run.settings.gamma),
        ),
        Method(
            id="margin_cv",
            label="Cross-validation at margin γ",
            help="Cross-validation, counting right answers less confident than γ as errors.",
            compute=lambda run: margin.cross_validation(run.folds, run.settings.gamma),
        ),
        Method(
            id="modified_holdout",
            label="Margin-modified holdout",
            help="Holdout at the least training margin of the holdout and final models (Definition 10).",
            compute=lambda run: margin.modified_holdout(run.folds),
        ),
        Method(
            id="modified_cv",
            label="Margin-modified cross-validation",
            help="Cross-validation at the least training margin of any fit (Definition 11).",
            compute=lambda run: margin.modified_cv(run.folds),
        ),
        Method(
            id="tolerant_holdout",
            label="Tolerant holdout",
            help="Margin-modified holdout, forgiving each fit its worst share η of training rows.",
            compute=lambda run: margin.modified_holdout(run.folds, run.settings.eta),
            tier="standard",
        ),
        Method(
            id="tolerant_cv",
            label="Tolerant cross-validation",
            help="Margin-modified cross-validation, forgiving each fit its worst share η of training rows.",
            compute=lambda run: margin.modified_cv(run.folds, run.settings.eta),
            tier="standard",
        ),
    )
}
