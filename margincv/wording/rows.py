"""Single rows of a table. Only the visitor's own page shows these; a report never does."""

import numpy as np
import pandas as pd

from margincv.display import number
from margincv.evaluation import Evaluation

_ROWS, _COLUMNS = 8, 2


def worst_rows(result: Evaluation) -> pd.DataFrame:
    """The rows with the least held-out margins, with their first few columns."""
    data, held_out = result.data, result.run.folds.held_out
    worst = np.argsort(held_out.margins, kind="stable")[:_ROWS]
    rows = held_out.rows[worst]
    verdicts = pd.DataFrame(
        {
            "Row": data.numbered(rows),
            "Actual": [str(data.classes[int(sign > 0)]) for sign in data.y[rows]],
            "Predicted": [str(data.classes[int(not below)]) for below in np.signbit(held_out.scores[worst])],
            "Held-out margin": [number(margin) for margin in held_out.margins[worst]],
            "Fold": held_out.split_of[worst] + 1,
        }
    )
    values = data.features.take(rows).frame().iloc[:, :_COLUMNS].astype(object).map(_cell)
    return pd.concat([verdicts, values], axis=1)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.6g}" if abs(value) >= 100 else number(value)
    return str(value)
