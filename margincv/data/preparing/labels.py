"""Which of the label's values are positive."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from margincv.core.arrays import Flags, Floats
from margincv.core.errors import Fix, InputError
from margincv.data.preparing.checks.repeats import first_copies
from margincv.data.preparing.label_choice import two_valued
from margincv.data.preparing.task import Task
from margincv.data.reading.categories import ONLY_CASE
from margincv.data.reading.notes import listed, quoted
from margincv.data.reading.spelling import find_name
from margincv.data.reading.table import Column, Table
from margincv.runtime.lifetime import while_alive


@while_alive
def label_values(label: Column) -> list[str]:
    """The different values as people would write them, in the order of `label.codes`."""
    rows = first_copies(label.codes)
    rows = rows[label.codes[rows] >= 0]
    return label.shown(rows[np.argsort(label.codes[rows])])


def with_blank_class(table: Table, name: str, task: Task) -> Table:
    """A label that is a tick or nothing has the blanks as its other class, once the tick is named as positive."""
    label = table.columns[name]
    if not (label.has_at_most(1) and label.missing.any() and not label.missing.all()):
        return table
    (tick,) = label_values(label)
    if not task.positive:
        raise InputError(
            f"The label {quoted(name)} is either {quoted(tick)} or blank",
            Fix("positive", [tick]),
            f"if blank means the other class, choose {quoted(tick)} as the positive value",
        )
    values = pd.Categorical.from_codes(np.where(label.missing, 0, 1), pd.Index([f"not {tick}", tick]))
    return replace(table, columns={**table.columns, name: replace(label, kind="category", values=values)})


def two_classes(table: Table, name: str, task: Task) -> tuple[Floats, tuple[str, str]]:
    """Signs and class names, for a table in which every row has a label."""
    label = table.columns[name]
    # Among inputs, A and a may be genotypes. Two classes named No and no are one.
    if label.has_at_most(1) or ONLY_CASE in label.remarks:
        raise _one_class(table, name)
    if task.threshold is not None:
        positive, classes = _by_threshold(name, label, task.threshold)
    else:
        values = label_values(label)
        if len(values) > 2 and not task.positive:
            raise _too_many_values(table, name, values, task)
        positive, classes = _by_values(name, label, values, task.positive or values[1:])
    return np.where(positive, 1.0, -1.0), classes


def _by_threshold(name: str, label: Column, threshold: float) -> tuple[Flags, tuple[str, str]]:
    if label.kind != "number":
        cause = f"A threshold needs numbers, but the label {quoted(name)} has none"
        raise InputError(cause, Fix("positive"), "choose positive values")
    low, high = label.numbers.min(), label.numbers.max()
    if not low < threshold <= high:
        raise InputError(
            f"A threshold of {threshold:.15g} leaves one class, since a label of at least that is positive. "
            f"It must be above {low:.15g} and at most {high:.15g}",
            Fix("threshold"),
            "choose another",
        )
    return label.numbers >= threshold, (f"below {threshold:.15g}", f"{threshold:.15g} or more")


def _by_values(name: str, label: Column, values: list[str], wanted: Sequence[str]) -> tuple[Flags, tuple[str, str]]:
    chosen = {value for text in wanted for value in _find_values(name, label, text, values)}
    positive, negative = [v for v in values if v in chosen], [v for v in values if v not in chosen]
    if not negative:
        cause = f"Every value of the label {quoted(name)} is positive, but one must not be"
        raise InputError(cause, Fix("positive"), "choose fewer")
    names = _class_name(negative, "the other values"), _class_name(positive, "the chosen values")
    return np.array([value in chosen for value in values])[label.codes], names


def _find_values(name: str, label: Column, text: str, values: list[str]) -> list[str]:
    """The value that `text` names, or the several that it lists with commas."""
    try:
        wanted = f"{float(text) + 0.0:.15g}" if label.kind == "number" else text
    except ValueError:
        wanted = text
    try:
        return [find_name(f"value of {quoted(name)}", wanted, values)]
    except InputError:
        if "," not in text:
            raise
    return [value for part in text.split(",") for value in _find_values(name, label, part, values)]


def _class_name(values: list[str], many: str) -> str:
    return ", ".join(values) if len(values) <= 5 else many


def _one_class(table: Table, name: str) -> InputError:
    values = label_values(table.columns[name])
    found = f"the one value {listed(values)}" if len(values) == 1 else f"one value, spelled {listed(values)}"
    as_typed = "; if letter case tells the classes apart, set the column's type to verbatim" if len(values) > 1 else ""
    return InputError(
        f"The label {quoted(name)} has {found}, so there is one class, but a task needs two",
        Fix("label"),
        f"add rows of the other class, or name another column in the label option{as_typed}",
    )


def _too_many_values(table: Table, name: str, values: list[str], task: Task) -> InputError:
    label = table.columns[name]
    counts = np.bincount(label.codes)
    rarest = int(counts.argmin())
    slip = ""
    if len(values) <= 4 and counts[rarest] <= max(1, len(table) / 100):
        row = int(np.argmax(label.codes == rarest))
        cause = "may be cut off" if row == len(table) - 1 else "may be a slip"
        slip = f" ({quoted(values[rarest])} in {table.place(row)} {cause})"
    advice = "choose the positive values" + " or a threshold" * (label.kind == "number")
    if task.label is None:
        others = two_valued(table)
        advice += ", or another label" + (f", such as {listed(others)}" if others else "")
    return InputError(
        f"The label {quoted(name)} has {len(values):,} values, {listed(values, 8)}{slip}, but a task has two classes",
        Fix("threshold" if label.kind == "number" else "positive"),
        advice,
    )
