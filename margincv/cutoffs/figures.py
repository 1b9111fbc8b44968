"""What a rule achieves, from its cross-validated calls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from margincv.core.arrays import Flags
from margincv.core.formats import number
from margincv.cutoffs.aims import Aim, CostAim, has_margin
from margincv.cutoffs.bands import Outcomes
from margincv.cutoffs.rounds import Calls
from margincv.estimates.measurements import Measurement
from margincv.estimates.scorecard import Scorecard
from margincv.measures.breakdown import Breakdown
from margincv.measures.catalog import ERROR, MEASURES
from margincv.measures.measure import Measure
from margincv.measures.predictions import Predictions

_AMONG_DECIDED = "Among the cases decided."


def rule_measures(aim: Aim, calls: Calls, scorecard: Callable[[Predictions], Scorecard]) -> dict[str, Measurement]:
    """Every measure of classes, then "decided" if there is a margin, or "cost" and "net_benefit" for each case."""
    card = scorecard(calls.predictions.where(calls.decided))
    found = {id: card.measure(measure) for id, measure in MEASURES.items() if measure.needs == "class"}
    if isinstance(aim, CostAim):
        benefit = net_benefit(expected_outcomes(calls, scorecard), aim.false_alarm / aim.miss)
        return found | {"cost": card.measure(_cost_measure(aim)), "net_benefit": Measurement("net_benefit", benefit)}
    if not has_margin(aim):
        return found
    decided = replace(_share(calls.decided, calls, scorecard), measure="decided", no_skill=None)
    return {id: replace(each, note=_AMONG_DECIDED) for id, each in found.items()} | {"decided": decided}


def expected_outcomes(calls: Calls, scorecard: Callable[[Predictions], Scorecard]) -> Outcomes:
    """Counts among as many rows as were judged. Under a forecast they are the next period's or site's."""
    actual = calls.predictions.actual
    alarm = calls.predictions.predicted
    clear = calls.decided & ~alarm
    kinds = (alarm & actual, alarm & ~actual, clear & actual, clear & ~actual, ~calls.decided)
    if not scorecard(calls.predictions).forecast:
        return Outcomes(*np.count_nonzero(kinds, axis=1))
    shares = np.array([_share(kind, calls, scorecard).value for kind in kinds])
    return Outcomes(*np.round(len(actual) * shares / shares.sum()).astype(np.intp))


def _share(flags: Flags, calls: Calls, scorecard: Callable[[Predictions], Scorecard]) -> Measurement:
    """Any share of rows is the error of predictions that are wrong on just those rows."""
    return scorecard(replace(calls.predictions, predicted=calls.predictions.actual ^ flags)).measure(ERROR)


def treating_all(outcomes: Outcomes) -> Outcomes:
    """The same rows, all called positive."""
    none = 0 * outcomes.caught
    return Outcomes(outcomes.caught + outcomes.missed, outcomes.false_alarms + outcomes.cleared, none, none, none)


def treating_none(outcomes: Outcomes) -> Outcomes:
    everyone = treating_all(outcomes)
    return Outcomes(everyone.missed, everyone.cleared, everyone.caught, everyone.false_alarms, everyone.passed_on)


def net_benefit(outcomes: Outcomes, exchange_rate: float) -> float:
    """(caught − rate × false alarms) / rows, where the rate is a false alarm's cost over a miss's (Vickers & Elkin)."""
    return float((outcomes.caught - exchange_rate * outcomes.false_alarms) / outcomes.decided)


def _cost_measure(aim: CostAim) -> Measure:
    return Measure(
        id="cost",
        label="Cost",
        help="The mean cost of a case.",
        needs="class",
        family="gamma",
        ideal=0.0,
        high=max(aim.false_alarm, aim.miss),
        write=number,
        no_skill=lambda prevalence, flagged: min(aim.miss * prevalence, aim.false_alarm * (1 - prevalence)),
        formula=partial(_cost, aim),
    )


def _cost(aim: CostAim, predictions: Predictions) -> Breakdown:
    losses = np.where(predictions.actual, aim.miss, aim.false_alarm) * predictions.wrong
    rows = len(losses)
    return Breakdown(float(losses.mean()), losses, np.ones(rows, dtype=np.bool_), max(aim.false_alarm, aim.miss) / rows)
