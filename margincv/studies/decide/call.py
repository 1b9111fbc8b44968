"""`margincv.decide`."""

from collections.abc import Sequence

from margincv.checks.choice import choose_validation
from margincv.core.errors import InputError
from margincv.core.parameters import Params, departures
from margincv.core.settings import Settings
from margincv.data.preparing.beside import with_time
from margincv.data.preparing.given import as_dataset
from margincv.data.preparing.test_table import as_test
from margincv.fitting.fitter import Fitter
from margincv.present.description import in_sentence, refit_note
from margincv.studies.decide.asking import read_aim
from margincv.studies.decide.given import rules_on_scores
from margincv.studies.decide.grounds import Groundwork
from margincv.studies.decide.result import Rule
from margincv.studies.decide.ruling import RuleMaker, RuleSubject
from margincv.studies.score import Scored

# The settings that bear on a rule.
SETTINGS = ("seed", "scale", "delta", "validation", "checks")


def decide(
    X: object,
    y: object = None,
    learner: object = "logistic",
    params: Params | None = None,
    *,
    sensitivity: float | None = None,
    precision: float | None = None,
    max_error: float | None = None,
    costs: Sequence[float] | None = None,
    delta: float | None = None,
    seed: int = 0,
    scale: str | None = None,
    validation: object = "auto",
    checks: bool = True,
    test: object = None,
    positive: object = None,
    groups: object = None,
    time: object = None,
    gap: object = None,
) -> Rule:
    """Find the cut-off for one aim, and hand it over with the model that it belongs to.

    The aim is to catch a share of positives (`sensitivity`), to be right on a share of alarms (`precision`), to err on
    at most `max_error` of the cases outside a margin, or the least cost, given `costs=(false_alarm, miss)`. The first
    three are guaranteed with confidence 1 − `delta`, by default 95%, where the rows are independent.

    X, y and the other keywords are as in `evaluate`. X may also be the result of `score`; nothing is then trained,
    `learner` names one of its models, and `delta` is by default its own.
    """
    aim = read_aim(sensitivity=sensitivity, precision=precision, max_error=max_error, costs=costs)
    if isinstance(X, Scored):
        others = (y, params, scale, test, positive, groups, time, gap)
        if any(given is not None for given in others) or validation != "auto" or not checks:
            raise InputError("Scores are taken as `score` judged them, so give it the options about their rows.")
        name = None if learner == "logistic" and learner not in X.models else learner
        return rules_on_scores(X, name, aim, Settings(seed=seed, delta=X.delta if delta is None else delta)).rule(aim)
    risk = Settings.delta if delta is None else delta
    settings = Settings(seed=seed, scale=scale, delta=risk, validation=validation, checks=checks)
    data = with_time(as_dataset(X, y, positive=positive, groups=groups), time, gap)
    chosen = choose_validation(data, settings, None if test is None else as_test(test, data))
    fitter = Fitter(chosen.data, learner, params, scale=settings.scale, seed=settings.seed)
    return train_rules(Groundwork(chosen, settings, fitter, aim)).rule(aim)


def train_rules(work: Groundwork) -> RuleMaker:
    learner = work.fitter.learner.spec(work.fitter.params)
    changed = departures(learner.parameters, learner.params)
    test = work.validation.test
    settings = {name: work.settings.options[name] for name in SETTINGS}
    subject = RuleSubject(
        work.validation,
        in_sentence(learner.label) + (f" ({changed})" if changed else ""),
        {**learner.options, **work.aim.options, **settings, "test": test and test.source},
        refit_note([learner]),
    )
    return RuleMaker(work.aim, work.run(), work.settings.delta, subject)
