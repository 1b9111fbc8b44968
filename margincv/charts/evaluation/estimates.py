"""Estimates and intervals, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from margincv.charts import style
from margincv.charts.evaluation.rows import row_figure
from margincv.charts.style import Chart
from margincv.display import level, percent
from margincv.estimates.catalog import ESTIMATES
from margincv.estimates.headline import HEADLINE
from margincv.estimates.results import Estimate, Interval
from margincv.evaluation import Evaluation
from margincv.methods import Method
from margincv.wording.evaluation import all_intervals, at_margin, is_undefined


@dataclass(frozen=True)
class Pin:
    """An earlier result's estimates, by id, kept on the chart beside the current ones."""

    title: str
    values: Mapping[str, float]


def estimates_chart(result: Evaluation, pin: Pin | None = None) -> Chart | None:
    if not (result.estimates or result.headline):
        return None
    best = [(HEADLINE, result.headline)] if result.headline else []
    methods: list[Method[object]] = [*(method for method, _ in best), *(ESTIMATES[id] for id in result.estimates)]
    limit = _limit(result, pin)
    traces = [*_interval_marks(best, result.settings.delta), _estimate_marks(result.estimates, len(best), limit)]
    if pin:
        traces.append(_pin_marks(pin, methods, limit))
    labels = [f"<b>{m.label}</b>" if m is HEADLINE else m.label + ("" if m.tier == "paper" else " †") for m in methods]
    key = [
        f"The band is an approximate {level(1 - result.settings.delta)} interval, not a guarantee." * bool(best),
        "† marks an addition to the paper." * any(label.endswith("†") for label in labels),
        f"Hollow marks: {pin.title}." if pin else "",
    ]
    figure = row_figure(result, labels, traces, limit, row_height=32)
    return Chart("What each estimator says the error is", figure, " ".join(filter(None, key)))


def intervals_chart(result: Evaluation) -> Chart | None:
    if not result.intervals:
        return None
    intervals, delta = all_intervals(result), result.settings.delta
    limit = style.edge([interval.high for _, interval in intervals], _references(result))
    labels = [style.plain(method.label, 26) for method, _ in intervals]
    return Chart(
        f"Approximate {level(1 - delta)} intervals",
        row_figure(result, labels, _interval_marks(intervals, delta), limit, row_height=48),
        "They target different quantities; hover over one to see which. None is a guarantee.",
    )


def _references(result: Evaluation) -> list[float]:
    return [result.data.guessing_error, *([result.truth.value] if result.truth else [])]


def _limit(result: Evaluation, pin: Pin | None) -> float:
    main = [estimate.value for estimate in result.estimates.values() if estimate.gamma is None]
    main += [result.headline.high] if result.headline else []
    main += [result.truth.value] if result.truth else []
    main += [value for id, value in pin.values.items() if id == "cv"] if pin else []
    others = [*(estimate.value for estimate in result.estimates.values()), *(pin.values.values() if pin else ())]
    return style.edge(main, [*others, *_references(result)])


def _hover(method: Method[object], figures: str) -> str:
    return f"<b>{method.label}: {figures}</b><br>{style.plain(method.help, 55)}"


def _estimate_marks(estimates: Mapping[str, Estimate], first_row: int, limit: float) -> dict[str, Any]:
    values = [estimate.value for estimate in estimates.values()]
    beyond = [value > limit for value in values]
    reasons = [": a training error" if is_undefined(estimate) else "" for estimate in estimates.values()]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [limit * 1.13 if out else value for value, out in zip(values, beyond, strict=True)],
        "y": list(range(first_row, first_row + len(values))),
        "text": [f" {percent(value)}{reason} " for value, reason in zip(values, reasons, strict=True)],
        "textposition": ["middle left" if out else "middle right" for out in beyond],
        "cliponaxis": False,
        "marker": {
            "size": 13,
            "color": [style.colour(id) for id in estimates],
            "symbol": [
                "triangle-right" if out else style.symbol(id) for id, out in zip(estimates, beyond, strict=True)
            ],
        },
        "hovertext": [f"{_hover(ESTIMATES[id], percent(e.value))}<br>{at_margin(e)}" for id, e in estimates.items()],
        "hoverinfo": "text",
    }


def _interval_marks(intervals: Sequence[tuple[Method[Interval], Interval]], delta: float) -> list[dict[str, Any]]:
    colours = [style.colour(method.id) for method, _ in intervals]
    common = {
        "y": list(range(len(intervals))),
        "hoverinfo": "text",
        "hovertext": [
            _hover(method, f"{percent(i.value)} ({percent(i.low)} to {percent(i.high)})")
            + f"<br>{style.plain(f'Approximately {level(1 - delta)} sure. Target: {method.target}', 55)}"
            for method, i in intervals
        ],
    }
    bands = {
        "type": "bar",
        "orientation": "h",
        "base": [interval.low for _, interval in intervals],
        "x": [interval.high - interval.low for _, interval in intervals],
        "width": 0.6,
        "marker": {"color": [style.faded(colour, 0.3) for colour in colours], "cornerradius": 8, "line": {"width": 0}},
    }
    centres = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [interval.value for _, interval in intervals],
        "text": [f" <b>{percent(interval.value)}</b>" for _, interval in intervals],
        "textposition": "middle right",
        "cliponaxis": False,
        "marker": {"size": 14, "color": colours},
    }
    return [bands | common, centres | common] if intervals else []


def _pin_marks(pin: Pin, methods: Sequence[Method[object]], limit: float) -> dict[str, Any]:
    rows = {row: method for row, method in enumerate(methods) if method.id in pin.values}
    values = [pin.values[method.id] for method in rows.values()]
    shapes = [style.symbol(m.id) if pin.values[m.id] <= limit else "triangle-right" for m in rows.values()]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [value if value <= limit else limit * 1.13 for value in values],
        "y": [row + 0.36 for row in rows],
        "cliponaxis": False,
        "marker": {
            "size": 9,
            "color": [style.colour(method.id) for method in rows.values()],
            "symbol": [f"{shape}-open" for shape in shapes],
            "line": {"width": 2},
        },
        "hovertext": [f"<b>Pinned: {percent(value)}</b><br>{style.plain(pin.title, 55)}" for value in values],
        "hoverinfo": "text",
    }
