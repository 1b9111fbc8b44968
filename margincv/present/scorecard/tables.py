"""A scorecard's tables: every measure, the rows that a narrower interval takes, and the predictions themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from margincv.core.arrays import Indices
from margincv.core.formats import level, percent, two_figures_up
from margincv.estimates.measurements import Measurement, SampleSize, size_for_width
from margincv.estimates.scorecard import Scorecard
from margincv.measures.catalog import MEASURES
from margincv.measures.measure import Measure
from margincv.present.description import in_sentence
from margincv.present.scorecard.findings import against_no_skill, ends
from margincv.present.scorecard.subject import Subject
from margincv.runtime.lifetime import while_alive

WIDTHS = (0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_STANDINGS = {"better": "Better", "unclear": "Not clearly better", "worse": "Worse"}


def measures_title(subject: Subject) -> str:
    return f"Every measure, with “{subject.classes[1]}” as the class to find"


def measures_table(card: Scorecard, subject: Subject) -> pd.DataFrame:
    confidence = level(1 - card.delta)
    span = f"{confidence} forecast range" if card.forecast else f"{confidence} interval"
    table = pd.DataFrame(
        [(measure.label, *_cells(measure, card.measure(measure))) for measure in MEASURES.values()],
        columns=["Measure", "Value", span, "No skill", "Against no skill"],
    )
    if subject.truth:
        truths = [(measure, subject.truth(measure)) for measure in MEASURES.values()]
        table.insert(3, "True value", ["" if value is None else measure.write(value) for measure, value in truths])
    return table


def _cells(measure: Measure, found: Measurement) -> tuple[str, ...]:
    interval = found.interval
    if not interval or found.no_skill is None:
        return "", "", "", f"Does not apply. {found.reason}"
    cells = measure.write(interval.value), ends(measure, interval)
    if standing := against_no_skill(measure, found):
        remark = _STANDINGS[standing]
    else:
        side = "Below" if interval.high < measure.ideal else "Above" if interval.low > measure.ideal else "Could be"
        remark = f"{side} its ideal of {measure.ideal:g}"
    return *cells, measure.write(found.no_skill), f"{remark}. {found.note}" if found.note else remark


def sizes_title(measure: Measure) -> str:
    return f"Rows needed for a narrower interval of the {in_sentence(measure.label)}"


def sizes_caption(card: Scorecard) -> str:
    caption = (
        "A width is from end to end. The counts suppose more rows like these, and a model that does as it does now."
    )
    pooled = (
        " They are for the tested rows together: more rows do not remove the variation that a forecast range holds."
    )
    return caption + pooled * card.forecast


def sizes_table(card: Scorecard, measure: Measure) -> pd.DataFrame:
    """Today's counts, then the three widest of the round widths that take more rows."""
    evidence = card.evidence
    rows = [("As now", f"{evidence.rows:,}", f"{evidence.events:,}")]
    for width in WIDTHS:
        size = needed_size(card, measure, width)
        if size and size.rows > evidence.rows:
            rows.append((write_width(measure, width), f"{size.rows:,}", f"{size.events:,}"))
        if len(rows) > 3:
            break
    return pd.DataFrame(rows, columns=["Width", "Tested rows", "Positive rows"])


def size_words(card: Scorecard, measure: Measure, width: float) -> str:
    size = needed_size(card, measure, width)
    name = in_sentence(measure.label)
    if size is None or size.rows <= card.evidence.rows:
        return f"For the {name}, the rows that were tested are enough."
    return f"For the {name}, that takes about {size.rows:,} tested rows, {size.events:,} of them positive."


def write_width(measure: Measure, width: float) -> str:
    return f"{100 * width:g} point{'s' * (width != 0.01)}" if measure.write is percent else f"{width:g}"


@while_alive
def needed_size(card: Scorecard, measure: Measure, width: float) -> SampleSize | None:
    """Rounded up to two figures, which is all that they are good for."""
    size = size_for_width(measure, card.evidence, width / card.stretch, card.delta)
    if size is None or size.rows <= card.evidence.rows:
        return size
    return SampleSize(int(two_figures_up(size.rows)), int(two_figures_up(size.events)))


def predictions_frame(card: Scorecard, classes: Sequence[Any], row_numbers: Indices) -> pd.DataFrame:
    """A line for each prediction, by repeat and row. `row_numbers` has the user's number for each row of the table.

    A model without decision values or probabilities gets no column for them.
    """
    predictions = card.evidence.predictions
    repeats = card.evidence.by_repeat
    columns: dict[str, Any] = {
        "row": row_numbers[predictions.rows],
        "repeat": np.repeat(np.arange(1, len(repeats) + 1), [len(repeat) for repeat in repeats]),
        "fold": np.concatenate([repeat.split_of for repeat in repeats]) + 1,
    }
    if card.parts:
        columns[card.parts.kind] = np.array(card.parts.names, dtype=object)[card.parts.of_row[predictions.rows]]
    labels = pd.Index(classes)
    columns |= {
        "actual": labels[predictions.actual.astype(np.intp)],
        "predicted": labels[predictions.predicted.astype(np.intp)] if predictions.classified else None,
        "decision": predictions.decision,
        "probability": predictions.probability,
    }
    frame = pd.DataFrame({name: values for name, values in columns.items() if values is not None})
    return frame.sort_values(["repeat", "row"], kind="stable", ignore_index=True)
