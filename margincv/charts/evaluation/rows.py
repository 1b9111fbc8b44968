"""The frame of a chart with one method a row and the error across."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from margincv.charts import style
from margincv.display import percent
from margincv.evaluation import Evaluation

# Room past the edge for the last figure.
_HEADROOM = 1.16


def row_figure(
    result: Evaluation,
    labels: Sequence[str],
    traces: Sequence[dict[str, Any]],
    limit: float,
    *,
    row_height: int,
    notes: Sequence[dict[str, Any]] = (),
    **layout: Any,
) -> go.Figure:
    """Row i lies at y = i, from the top. The true error and the error of guessing run down through all rows."""
    shapes, annotations = [], list(notes)
    if result.truth and result.truth.value <= limit:
        shapes.append(style.rule("x", result.truth.value, style.TRUTH_LINE))
        annotations.append(_above(f"<b>True error {percent(result.truth.value)}</b>", result.truth.value, limit))
    guess = result.data.guessing_error
    if guess <= limit:
        shapes.append(style.rule("x", guess, style.REFERENCE_LINE))
    # Below the last row, where it cannot meet the true error's label.
    place = min(guess, limit * _HEADROOM)
    text = f"Always guessing {percent(guess)}" + (" →" if guess > limit else "")
    side = "right" if place > limit / 2 else "left"
    annotations.append(style.note(text, limit * _HEADROOM if guess > limit else place, len(labels) - 0.1, xanchor=side))
    rows = {"tickvals": list(range(len(labels))), "ticktext": list(labels), "range": [len(labels) + 0.3, -0.6]}
    return style.figure(
        traces,
        x=style.percent_axis("", limit * _HEADROOM, -0.015 * limit) | {"nticks": 8},
        y=rows | {"showgrid": False, "zeroline": False},
        height=row_height * (len(labels) + 1) + 56,
        shapes=shapes,
        annotations=annotations,
        **layout,
    )


def _above(text: str, x: float, limit: float) -> dict[str, Any]:
    side = "left" if x < 0.1 * limit else "right" if x > 0.9 * limit else "center"
    return style.note(text, x, 1, yref="paper", yanchor="bottom", xanchor=side)
