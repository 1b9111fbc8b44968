"""The frame of a chart with one method a row and the error across."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from margincv.charts import style
from margincv.display import percent
from margincv.evaluation import Evaluation
from margincv.methods import Method

# Where a value that is off the scale is drawn, as a multiple of the axis' limit.
EDGE = 1.12
ADDITION_KEY = "† marks an addition to the paper."


def row_label(method: Method[object], value: float) -> str:
    """The figure stands beside its label, where no line of the plot can cross it."""
    label = method.label if len(method.label) <= 34 else method.label.replace(" (", "<br>(")
    return f"{label}{'' if method.tier == 'paper' else ' †'}  <b>{percent(value)}</b>"


def row_figure(
    result: Evaluation,
    labels: Sequence[str],
    traces: Sequence[dict[str, Any]],
    limit: float,
    *,
    row_height: int,
    notes: Sequence[dict[str, Any]] = (),
    guides: bool = True,
    **layout: Any,
) -> go.Figure:
    """Row i lies at y = i, from the top. The true error runs down through all rows."""
    truth = [result.truth.value] if result.truth and result.truth.value <= limit else []
    rows = {"tickvals": list(range(len(labels))), "ticktext": list(labels), "range": [len(labels) - 0.4, -0.6]}
    return style.figure(
        traces,
        x=style.percent_axis("", limit * (EDGE + 0.02), -0.02 * limit) | {"showgrid": False, "tickangle": 0},
        y=rows | {"showgrid": guides, "zeroline": False},
        height=row_height * len(labels) + 76,
        shapes=[style.rule("x", value, style.TRUTH_LINE) | {"layer": "between"} for value in truth],
        annotations=[*notes, *(_above(f"<b>True error {percent(value)}</b>", value, limit) for value in truth)],
        **layout,
    )


def _above(text: str, x: float, limit: float) -> dict[str, Any]:
    side = "left" if x < 0.1 * limit else "right" if x > 0.9 * limit else "center"
    return style.note(text, x, 1, yref="paper", yanchor="bottom", xanchor=side)
