"""The bounds that apply, each split into its estimate and its penalty."""

from margincv.bounds.catalog import BOUNDS
from margincv.bounds.results import Bound
from margincv.charts import style
from margincv.charts.evaluation.rows import row_figure
from margincv.charts.style import Chart
from margincv.display import level, percent
from margincv.evaluation import Evaluation
from margincv.methods import MODELS
from margincv.wording.evaluation import STATUSES


def bounds_chart(result: Evaluation) -> Chart | None:
    values = {id: bound.value for id, bound in result.bounds.items() if bound.value is not None}
    if not values:
        return None
    bounds = {id: result.bounds[id] for id in values}
    limit = max([value for value in values.values() if value < 1], default=1.0)
    ends = [value if value <= limit else limit * 1.16 for value in values.values()]
    measured = [min(bound.estimate or 0.0, end) for bound, end in zip(bounds.values(), ends, strict=True)]
    colours = [style.colour(id) if bound.status == "holds" else style.GREY for id, bound in bounds.items()]
    common = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(bounds))),
        "width": 0.62,
        "hovertext": [_hover(id, bound, values[id]) for id, bound in bounds.items()],
        "hoverinfo": "text",
    }
    traces = [
        common | {"x": measured, "marker": {"color": colours}},
        common
        | {
            "x": [end - part for end, part in zip(ends, measured, strict=True)],
            "marker": {"color": [style.faded(colour, 0.3) for colour in colours]},
        },
    ]
    notes = [
        style.note(_figure(bounds[id], value, value > limit), end, row, xanchor="right" if value > limit else "left")
        for row, ((id, value), end) in enumerate(zip(values.items(), ends, strict=True))
    ]
    labels = [style.plain(BOUNDS[id].label + ("" if BOUNDS[id].tier == "paper" else " †"), 32) for id in bounds]
    return Chart(
        f"What each bound guarantees, with {level(1 - result.settings.delta)} confidence",
        row_figure(result, labels, traces, limit, row_height=38, notes=notes, barmode="stack"),
        "Solid: the measured estimate. Pale: the penalty for what could not be measured. Each holds on its own, "
        "so the shortest bar is not a guarantee. † marks an addition to the paper.",
    )


def _figure(bound: Bound, value: float, beyond: bool) -> str:
    status = "" if bound.status == "holds" else f": {STATUSES[bound.status].lower()}"
    return percent(value) + status + (" →" if beyond else "")


def _hover(id: str, bound: Bound, value: float) -> str:
    estimate = bound.estimate or 0.0
    lines = [
        f"Estimate {percent(estimate)} + penalty {percent(value - estimate)}.",
        f"About {MODELS[bound.about]}.",
        BOUNDS[id].help,
        bound.reason,
    ]
    return f"<b>{BOUNDS[id].label}: {percent(value)}</b><br>" + "<br>".join(style.plain(x, 55) for x in lines if x)
