"""Inputs that give the label away, or that look as if they were filled in after it was known."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from margincv.checks.rules import label_leaks
from margincv.core.errors import InputError
from margincv.data.containers import is_foreign_frame, without_columns
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.data.preparing.checks.leaks import Leaks
from margincv.data.reading.table import Column

TellingKind = Literal["copy", "afterwards", "decides"]


@dataclass(frozen=True)
class TellingColumn:
    """A "copy" is the label again, "afterwards" is set for one class only, and "decides" may be a fair measurement.

    `why` is a clause that follows the name: "'refund' is above zero for 70% of one class and none of the other".
    """

    name: str
    kind: TellingKind
    why: str


def telling_columns(data: Dataset) -> list[TellingColumn]:
    """The most suspect first. The column that forms the groups tells nothing about another group."""
    leaks = label_leaks(data)
    found = (_judged(name, data.columns[name], leaks) for name in data.features.names if name != data.group_name)
    return sorted(filter(None, found), key=lambda column: get_args(TellingKind).index(column.kind))


def _judged(name: str, column: Column, leaks: Leaks) -> TellingColumn | None:
    if not leaks.may_tell(column):
        return None
    if leaks.codes_label(column):
        return TellingColumn(name, "copy", "is the label again, under other names or codes")
    if why := leaks.known_afterwards(column):
        return TellingColumn(name, "afterwards", why)
    if not leaks.nearly_decides(column) and not leaks.separates(column):
        return None
    why = "separates the classes" if leaks.separates(column) else "nearly decides the label"
    return TellingColumn(name, "decides", f"{why} by itself")


def without(data: Dataset, names: Iterable[str]) -> Dataset:
    """The table with these inputs set aside. The others keep their names and the form that they came in."""
    gone = set(names) & set(data.features.names)
    if len(gone) == len(data.features.names):
        raise InputError("No input is left without those columns.")
    return replace(
        data,
        features=_without(data.features, gone),
        unlabelled=None if data.unlabelled is None else _without(data.unlabelled, gone),
        ranges={name: ends for name, ends in data.ranges.items() if name not in gone},
        levels={name: levels for name, levels in data.levels.items() if name not in gone},
        aside={**data.aside, **{name: column for name, column in data.columns.items() if name in gone}},
        left_out={**data.left_out, **dict.fromkeys(sorted(gone), "It may give the label away.")},
        origin=None,
        population=None,
    )


def _without(features: Features, gone: set[str]) -> Features:
    given = features.given
    if isinstance(given, pd.DataFrame):
        given = given.iloc[:, [str(name) not in gone for name in given.columns]]
    elif is_foreign_frame(given):
        given = without_columns(given, gone)
    else:
        # An array's columns are named x1, x2, … whatever their types, so that is their order.
        in_order = sorted(features.names, key=lambda name: (len(name), name))
        given = given[:, [name not in gone for name in in_order]]
    return Features(
        given,
        tuple(name for name in features.numeric if name not in gone),
        np.ascontiguousarray(
            features.numbers[:, np.array([name not in gone for name in features.numeric], dtype=bool)]
        ),
        {name: column for name, column in features.categories.items() if name not in gone},
        tuple(name for name in features.dates if name not in gone),
    )
