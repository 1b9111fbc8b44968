"""The answer of the Trials page and its charts, which are drawn again and again as trials finish."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

import streamlit as st

from dashboard.widgets import layout
from dashboard.widgets.controls import one_of
from margincv.core.parameters import Parameter
from margincv.estimates.methods import Kind
from margincv.present.description import Description
from margincv.present.style import Chart
from margincv.studies.methods import METHODS
from margincv.studies.trial import (
    Outcome,
    TrialPlan,
    Trials,
    describe,
    folds_chart,
    grounds,
    intervals_chart,
    misses_chart,
    small_print,
    truth_chart,
)


class TrialsBoard:
    def __init__(self, plan: TrialPlan, count: int, m: int) -> None:
        self._plan = plan
        self._count = count
        self._drawn = 0
        self._places = {"lead": st.container(), "misses": st.container()}
        left, right = st.columns(2, gap="large")
        with left:
            estimate = _choose_method(plan, "estimate", "Estimator shown", "cv")
            self._places["truth"] = st.container()
        with right:
            interval = _choose_method(plan, "interval", "Interval shown", "headline")
            self._places["intervals"] = st.container()
        self._show = {"m": m, "estimate": estimate, "interval": interval}

    def draw_so_far(self, outcomes: Mapping[int, Outcome]) -> None:
        """Not before there are scores: if none ever come, the error must stand alone."""
        result = self._result(outcomes)
        if result.estimates:
            self._draw(result, describe(result))

    def draw_last(self, outcomes: Mapping[int, Outcome]) -> None:
        """With the folded parts and the report, be the trials finished or stopped."""
        result = self._result(outcomes)
        if len(result.outcomes) == self._count:
            result.require_figures()
        if not result.outcomes:
            return
        description = describe(result)
        self._draw(result, description)
        if result.estimates:
            if len(self._plan.folds) > 1:
                layout.section("Bias and spread as the folds grow", lambda: _draw_over_folds(result))
            layout.section(
                "How the trials were run, and all their figures", lambda: _draw_all_figures(result, description)
            )
            layout.take_away(result, description)

    def _result(self, outcomes: Mapping[int, Outcome]) -> Trials:
        """The first trials up to a gap, so that a call for just as many gives the same figures."""
        first = takewhile(outcomes.__contains__, range(self._count))
        return Trials(self._plan, self._count, tuple(outcomes[index] for index in first), show=self._show)

    def _draw(self, result: Trials, description: Description) -> None:
        if not self._drawn:
            # Not sooner, so that the last run's charts stay in view, and the page still, while this one works.
            self._places = {name: place.empty() for name, place in self._places.items()}
        self._drawn += 1
        with self._places["lead"]:
            layout.lead(replace(description, details=grounds(result)))
        if result.estimates:
            self._chart("misses", misses_chart(result))
            self._chart("truth", truth_chart(result))
            self._chart("intervals", intervals_chart(result))

    def _chart(self, place: str, chart: Chart | None) -> None:
        if chart:
            with self._places[place].container():
                layout.chart(chart, key=f"trials:{place}:{self._drawn}")


def _draw_over_folds(result: Trials) -> None:
    layout.side_by_side([folds_chart(result, "bias"), folds_chart(result, "spread")])


def _draw_all_figures(result: Trials, description: Description) -> None:
    for paragraph in small_print(result):
        layout.text(paragraph)
    layout.tables(description.tables)


def _choose_method(plan: TrialPlan, kind: Kind, label: str, default: str) -> str:
    choices = {entry.id: METHODS[entry].label for entry in plan.entries if entry.kind == kind}
    chosen: str = one_of(
        Parameter(
            f"trials.{kind}", label, "Changes the chart below, and reruns nothing.", default, str, choices=choices
        )
    )
    return chosen
