"""From an aim and its grounds to a rule."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from margincv.core.formats import two_figures_up
from margincv.cutoffs.aims import Aim, PromiseAim
from margincv.cutoffs.bands import ScoredRows
from margincv.cutoffs.choosing import Shortlist, testing_order
from margincv.cutoffs.figures import expected_outcomes, rule_measures
from margincv.cutoffs.rounds import pooled_calls
from margincv.cutoffs.sample_size import rows_to_test
from margincv.estimates.measurements import Measurement
from margincv.present.snippets import Call
from margincv.resampling.validation import Validation
from margincv.studies.decide.grounds import Basis, Grounds
from margincv.studies.decide.result import Rule, RuleStatus

# A promise that failed by bad luck alone still takes clearly more rows to make likely.
_LEAST_GROWTH = 1.5


class RuleSubject(NamedTuple):
    """What a rule is about, as `Rule` keeps it."""

    validation: Validation
    model_name: str
    options: Mapping[str, Any]
    refit_note: str = ""
    scoring: Call | None = None


class RuleMaker:
    """Makes the rule for any aim of the same kind as `aim`. Only the first step reads every round's rows."""

    def __init__(self, aim: Aim, grounds: Grounds, delta: float, subject: RuleSubject) -> None:
        basis = grounds.basis
        order = None
        if isinstance(aim, PromiseAim) and basis.guide:
            order = testing_order(aim.kind, basis.guide, len(basis.rows), delta)
        self._basis = basis
        self._scorecard = grounds.scorecard
        self._delta = delta
        self._subject = subject
        self._shortlist = Shortlist.of(aim, basis.rows, delta, order)
        self._rounds = [
            (Shortlist.of(aim, chosen_on, delta, order), judged, rows) for chosen_on, judged, rows in grounds.rounds
        ]

    def rule(self, aim: Aim) -> Rule:
        basis = self._basis
        delta = self._delta
        subject = self._subject
        choice = self._shortlist.choose(aim, delta)
        calls = pooled_calls((own.choose(aim, delta).band, judged, rows) for own, judged, rows in self._rounds)
        measures = rule_measures(aim, calls, self._scorecard)
        card = self._scorecard(calls.predictions)
        status: RuleStatus = "estimated"
        bound = None
        rows_needed = None
        if isinstance(aim, PromiseAim) and basis.no_guarantee:
            status = "estimated" if choice.reached and _meets(aim, measures[aim.kind.measure]) else "not_reached"
        elif isinstance(aim, PromiseAim) and choice.bound is not None:
            status = "guaranteed" if choice.reached else "not_reached"
            bound = choice.bound
            measures[aim.kind.measure] = _as_bound(aim.kind.measure, bound)
            rows_needed = None if choice.reached else _rows_needed(aim, basis, delta, len(subject.validation.table))
        return Rule(
            aim=aim,
            status=status,
            bound=bound,
            measures=measures,
            outcomes=expected_outcomes(calls, self._scorecard),
            forecast=card.parts.kind if card.forecast and card.parts else None,
            steady=calls.resemble(choice.band),
            rows_needed=rows_needed,
            choice=choice,
            basis=basis,
            **subject._replace(options={**subject.options, **aim.options})._asdict(),
        )


def _meets(aim: PromiseAim, found: Measurement) -> bool:
    """A cut-off that passed on earlier rows may still fail on later ones, or at a new site."""
    return found.value is not None and aim.kind.share_wrong(found.value) <= aim.allowed


def _as_bound(measure: str, bound: float) -> Measurement:
    low, high = (0.0, bound) if measure == "error" else (bound, 1.0)
    return Measurement(measure, bound, low, high, note="The guaranteed limit, not an estimate.")


def _rows_needed(aim: PromiseAim, basis: Basis, delta: float, table_rows: int) -> int | None:
    """Of the table, or of the test table if there is one."""
    known = [rows for rows in (basis.rows, basis.guide) if rows]
    pooled = ScoredRows(
        np.concatenate([rows.scores for rows in known]), np.concatenate([rows.actual for rows in known])
    )
    to_test = rows_to_test(aim, pooled, delta)
    if to_test is None:
        return None
    present = len(basis.rows) if basis.source == "test" else table_rows
    needed = present * max(_LEAST_GROWTH, to_test / len(basis.rows))
    return int(two_figures_up(needed))
