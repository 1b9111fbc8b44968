"""What other cut-offs would give and take."""

from typing import Any

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.core.formats import level, number
from margincv.cutoffs.aims import CostAim, PromiseAim
from margincv.cutoffs.bands import Band, Bands, Outcomes
from margincv.cutoffs.figures import net_benefit, treating_all, treating_none
from margincv.present import style
from margincv.present.scorecard.cases import CASES
from margincv.present.style import Chart
from margincv.studies.decide.result import Rule

_MOST_POINTS = 400
# A share of fewer rows only zigzags.
_FEWEST_ROWS = 25
# What each promise gives in return, and what it limits.
_AXES = {
    "sensitivity": ("Negatives rightly cleared", "Positives caught"),
    "precision": ("Positives caught", "Alarms that are right"),
    "max_error": ("Cases decided", "Wrong, of those decided"),
}
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}


def trade_off_charts(rule: Rule, tried: Band | None = None) -> list[Chart]:
    if isinstance(rule.aim, CostAim):
        return [_cost_chart(rule, rule.aim, tried), _net_benefit_chart(rule, rule.aim)]
    return [_promise_chart(rule, rule.aim, tried)]


def _promise_chart(rule: Rule, aim: PromiseAim, tried: Band | None) -> Chart:
    choice = rule.choice

    def points(rules: Bands, fewest: int = 1) -> tuple[Floats, Floats]:
        outcomes = rule.basis.rows.outcomes(rules)
        selected, errors = aim.kind.at_stake(outcomes)
        shown = selected >= max(1, min(fewest, selected.max() / 5))
        wrong = errors[shown] / selected[shown]
        return _use(aim, outcomes)[shown], wrong if rule.margin else 1 - wrong

    x, y = points(_some(choice.candidates, range(len(choice.candidates))), _FEWEST_ROWS)
    traces = [_line(x, y, "Other cut-offs", style.GREY, 2)]
    if rule.status == "guaranteed":
        traces.append(_line(*points(_some(choice.candidates, choice.passed)), "Guaranteed", style.GREEN, 6))
    traces += _markers(*(points(_alone(band)) if band else None for band in (choice.band, tried)))
    gives, limits = _AXES[aim.kind.option]
    # Far from the target the curve would flatten the part that matters.
    chosen = points(_alone(choice.band))[1]
    reach = min(1.0, max([4 * aim.allowed, *(2 * aim.kind.share_wrong(float(figure)) for figure in chosen)]))
    bottom, top = (-0.03 * reach, reach) if rule.margin else (1 - reach, 1 + 0.03 * reach)
    side = "bottom" if rule.margin else "top"
    aim_note = style.note(f"Aim {level(aim.target)}", 0, aim.target, xref="paper", xanchor="left", yanchor=side)
    return Chart(
        "The trade-off",
        style.figure(
            traces,
            x=style.percent_axis(gives, 1.02),
            y=style.percent_axis(limits, top, bottom),
            shapes=[style.rule("y", aim.target, style.REFERENCE_LINE)],
            annotations=[aim_note],
            showlegend=True,
            legend=LEGEND,
        ),
        "As seen on the held-out rows. A cut-off that only just meets the aim there would miss it about half the time, "
        "so the rule keeps something in hand.",
    )


def _use(aim: PromiseAim, outcomes: Outcomes) -> Floats:
    gained, lost = {
        "sensitivity": (outcomes.cleared, outcomes.false_alarms),
        "precision": (outcomes.caught, outcomes.missed),
        "max_error": (outcomes.decided, outcomes.passed_on),
    }[aim.kind.option]
    return np.asarray(gained / np.maximum(1, gained + lost), dtype=np.float64)


def _cost_chart(rule: Rule, aim: CostAim, tried: Band | None) -> Chart:
    rows = rule.basis.rows

    def points(rules: Bands) -> tuple[Floats, Floats]:
        outcomes = rows.outcomes(rules)
        return (outcomes.caught + outcomes.false_alarms) / len(rows), CASES * aim.total(outcomes) / len(rows)

    x, y = points(_some(Bands.at(rows.cutoffs), range(len(rows.cutoffs))))
    everyone = float(y[0])
    nobody = float(y[-1])
    traces = [_line(x, y, "Each cut-off", style.BLUE, 2.5)]
    traces += _markers(*(points(_alone(band)) if band else None for band in (rule.choice.band, tried)))
    # A policy that costs many times the other is left off the top, and its cost is named.
    top = 1.15 * min(max(everyone, nobody), 3 * min(everyone, nobody)) or 1.0
    traces[:0] = [
        _line(np.array([0.0, 1.0]), np.full(2, cost), f"{name}: {number(cost)}", colour, 2)
        for name, cost, colour in (("Treat all", everyone, style.ORANGE), ("Treat none", nobody, style.GREY))
    ]
    return Chart(
        "Cost, against treating all and none",
        style.figure(
            traces,
            x=style.percent_axis("Cases called positive", 1.03, -0.03),
            y={"title": {"text": "Cost of 1,000 cases"}, "range": [0, top]},
            showlegend=True,
            legend=LEGEND,
        ),
        "Over all the held-out rows. The lowest point flatters.",
    )


def _net_benefit_chart(rule: Rule, aim: CostAim) -> Chart:
    own = aim.false_alarm / aim.miss
    rates = own * np.geomspace(0.1, 10, 41)
    policies = [
        ("This rule", rule.outcomes, style.GREEN, 3.5),
        ("Treat all", treating_all(rule.outcomes), style.ORANGE, 2),
        ("Treat none", treating_none(rule.outcomes), style.GREY, 2),
    ]
    traces = [
        _line(1 / rates, np.array([CASES * net_benefit(outcomes, rate) for rate in rates]), name, colour, width)
        for name, outcomes, colour, width in policies
    ]
    top = 1.1 * CASES * net_benefit(treating_all(rule.outcomes), 0) or 1.0
    ticks = [float(f"{multiple / own:.2g}") for multiple in (0.1, 0.3, 1, 3, 10)]
    return Chart(
        "Net benefit, if the costs were different",
        style.figure(
            traces,
            x={"title": {"text": "False alarms that one miss is worth"}, "type": "log", "tickvals": ticks},
            y={"title": {"text": "Net catches in 1,000 cases"}, "range": [-0.15 * top, top]},
            shapes=[style.rule("x", 1 / own, style.REFERENCE_LINE)],
            showlegend=True,
            legend=LEGEND,
        ),
        "Catches, less the worth of the false alarms. The dotted line marks your costs.",
    )


def _some(rules: Bands, places: range) -> Bands:
    """Evenly spread, the first and the last among them."""
    kept: Indices = np.unique(np.linspace(places[0], places[-1], _MOST_POINTS).round().astype(np.intp))
    return Bands(rules.lows[kept], rules.highs[kept])


def _alone(band: Band) -> Bands:
    return Bands(np.array([band.low]), np.array([band.high]))


def _line(x: Floats, y: Floats, name: str, colour: str, width: float) -> dict[str, Any]:
    line = {"color": colour, "width": width}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x.tolist(),
        "y": y.tolist(),
        "name": name,
        "line": line,
        "hoverinfo": "x+y",
    }


def _markers(chosen: tuple[Floats, Floats] | None, tried: tuple[Floats, Floats] | None) -> list[dict[str, Any]]:
    looks = [(chosen, "This rule", style.GREEN, "circle"), (tried, "Exploring", style.PURPLE, "diamond")]
    return [
        _line(*point, name, colour, 0) | {"mode": "markers", "marker": {"color": colour, "size": 15, "symbol": symbol}}
        for point, name, colour, symbol in looks
        if point
    ]
