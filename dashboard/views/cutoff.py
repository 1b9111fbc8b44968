"""Cut-off: where do I draw the line, and what can I promise there?"""

from collections.abc import Callable
from dataclasses import replace
from math import floor, log10
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.given import Given
from dashboard.sidebar import Choice
from dashboard.upload import uploads
from dashboard.upload.new_rows import decide_new_rows
from dashboard.widgets import layout, work
from dashboard.widgets.controls import control, switch
from margincv.core.parameters import Parameter
from margincv.core.settings import Settings
from margincv.cutoffs.aims import PROMISES, Aim, CostAim, PromiseAim
from margincv.cutoffs.bands import Band
from margincv.data.dataset import Dataset
from margincv.studies.decide import (
    FALSE_ALARM_COST,
    MISS_COST,
    TARGETS,
    Groundwork,
    Rule,
    RuleMaker,
    cases_chart,
    describe,
    exploring_words,
    rules_on_scores,
    score_range,
    scores_chart,
    trade_off_charts,
    train_rules,
    usual_target,
)

HIDES = ("m", "shuffle", "stratify", "gamma", "eta", "root_term")
# For a visitor who comes straight here: a real table, with enough positive rows for a promise.
OPENING = {"data": "spambase"}

AIM = Parameter(
    "aim", "Aim", "What the rule must achieve. Choose before you look: each further try adds to the risk.",
    "sensitivity", str,
    choices={
        "sensitivity": "Catch positives", "precision": "Trust alarms", "max_error": "Pass on doubts",
        "costs": "Least cost",
    },
)  # fmt: skip


def show(choice: Choice) -> None:
    answer = st.container()
    aim = _choose_aim(choice.data, choice.settings.delta)
    test = choice.validation.test
    key = (choice.fit_key, choice.settings, choice.data.origin, test and (test.fingerprint, test.origin))
    if maker := _trained(choice, aim, key):
        _show_rule(maker, aim, key, answer)


def show_given(given: Given) -> None:
    scored = given.chosen()
    answer = st.container()
    aim = _choose_aim(scored.data, scored.delta)
    key = (scored.data.fingerprint, scored.data.origin, given.options, given.model)
    maker = _kept(aim, key, lambda: rules_on_scores(scored, None, aim, Settings(delta=scored.delta)))
    _show_rule(maker, aim, key, answer)


def _show_rule(maker: RuleMaker, aim: Aim, maker_key: object, answer: DeltaGenerator) -> None:
    key = (maker_key, aim.options)
    rule = uploads.worked_out("rule", key, lambda: maker.rule(aim))
    description = describe(rule)
    with answer:
        layout.lead(description)
    left, right = st.columns(2, gap="medium")
    # The slider stands under the chart that it moves, but is read first.
    chart = left.container()
    with left:
        tried = _explore(rule)
    with chart:
        layout.chart(scores_chart(rule, tried))
    with right:
        layout.chart(cases_chart(rule, tried), key="cases")
        if tried:
            layout.warning(exploring_words(rule, tried))
    layout.side_by_side(trade_off_charts(rule, tried))
    decide_new_rows(rule, key)
    layout.tables(description.tables)
    layout.take_away(rule, description)


def _choose_aim(data: Dataset, delta: float) -> Aim:
    left, right = st.columns([5, 4], gap="medium")
    # In a container the choices wrap on a phone; straight in a column they would scroll.
    with left.container():
        option = switch(AIM, "cutoff.aim")
    with right:
        if option == "costs":
            with st.container(horizontal=True):
                return CostAim(*(control(cost, f"cutoff.{cost.name}") for cost in (FALSE_ALARM_COST, MISS_COST)))
        usual = usual_target(option, data, delta)
        return PromiseAim(PROMISES[option], control(replace(TARGETS[option], default=usual), f"cutoff.{option}"))


def _trained(choice: Choice, aim: Aim, key: object) -> RuleMaker | None:
    """None while it awaits a click."""
    fitter = choice.fitter()
    groundwork = Groundwork(choice.validation, choice.settings, fitter, aim)
    return work.run(
        ("cutoff", choice.fit_key, groundwork.fits),
        lambda: _kept(aim, key, lambda: train_rules(groundwork)),
        seconds=fitter.seconds(groundwork.fits, 2),
        fits=groundwork.fits,
    )


def _kept(aim: Aim, key: object, make: Callable[[], RuleMaker]) -> RuleMaker:
    """One for each kind of aim, so that every target, the slider and the new rows meet the same model."""
    (kind,) = aim.options
    return uploads.worked_out(f"cutoff:{kind}", key, make)


def _explore(rule: Rule) -> Band | None:
    """The band on the slider, if it has been moved off the rule's own."""
    low, high = score_range(rule)
    digits = 2 - floor(log10(high - low) - 0.3)
    own = tuple(round(min(max(end, low), high), digits) for end in rule.choice.band)
    start: Any = own if rule.margin else own[0]
    # A new rule gets a new slider.
    key = f"try:{low, high, start, rule.aim.options}"
    moved = st.slider(
        "Try another margin" if rule.margin else "Try another cut-off",
        round(low, digits), round(high, digits), start, 10.0**-digits, f"%.{max(0, digits)}f",
        key=key, help="Nothing is refitted. The rule and its promise stay as they are.",
    )  # fmt: skip
    if moved == start:
        return None
    st.button("Back to the rule", on_click=st.session_state.update, args=({key: start},))
    return Band(*moved) if isinstance(moved, tuple) else Band(moved, moved)
