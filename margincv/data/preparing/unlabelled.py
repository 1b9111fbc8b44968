"""Further rows without labels, for the transfer bound. They count only if they are fresh."""

from dataclasses import replace

import numpy as np
import pandas as pd

from margincv.core.errors import InputError
from margincv.data.features import Features
from margincv.data.preparing.checks.repeats import feature_values, first_copies, merge_dummies, near_misses, row_hashes
from margincv.data.reading.notes import listed
from margincv.data.reading.spelling import spelling_key
from margincv.data.reading.table import Column, Table


def matching_features(extra: Table, table: Table, label: str, inputs: list[str]) -> Features:
    """The inputs of `table`, from a second table that was read in the same way."""
    sources = matching_names(list(extra.columns), list(table.columns), label)
    if lacking := [name for name in inputs if name not in sources]:
        raise InputError(f"The rows lack the input {listed(lacking)}", advice="give them the table's columns")
    columns = {name: _spelled_like(extra.columns[sources[name]], table.columns[name]) for name in inputs}
    return replace(extra, columns=columns).features(inputs)


def matching_names(theirs: list[str], ours: list[str], label: str) -> dict[str, str]:
    """For each of our columns, the second table's name for it. Without headers, their order decides."""
    if theirs == [f"column {place}" for place in range(len(ours) - 1)] and ours[:-1] == theirs:
        return dict(zip([name for name in ours if name != label], theirs, strict=True))
    by_key = {spelling_key(name): name for name in theirs}
    return {
        name: name if name in theirs else by_key[spelling_key(name)] for name in ours if spelling_key(name) in by_key
    }


def _spelled_like(column: Column, model: Column) -> Column:
    if model.missing_codes and column.kind == "number":
        # A few new rows may not show that −999 is a code.
        return column.without(model.missing_codes)
    if not (isinstance(column.values, pd.Categorical) and isinstance(model.values, pd.Categorical)):
        return column
    known = {spelling_key(level): level for level in model.values.categories}
    exact = set(model.values.categories)
    values = column.values.remove_unused_categories()
    spelled = [level if level in exact else known.get(spelling_key(level), level) for level in values.categories]
    return replace(column, values=pd.Categorical(pd.array(spelled, "str")).take(values.codes, allow_fill=True))


def check_fresh(unlabelled: Features, features: Features) -> None:
    """Refuse rows that repeat the table's more often than the table's rows repeat each other."""
    columns = feature_values(features)
    ours, theirs = row_hashes(columns), row_hashes(feature_values(unlabelled))
    repeated = pd.Series(theirs).isin(ours).to_numpy()
    if not repeated.any():
        return
    # Good–Turing: a fresh row matches the table about as often as one of its rows matches the others.
    twins = int(pd.Series(ours).duplicated(keep=False).sum())
    discrete = near_misses(merge_dummies(columns), first_copies(ours.view(np.intp))) > 0 and (twins or len(columns) > 1)
    chance = (twins + 1) / (len(ours) + 1) if discrete else 0.0
    allowed = chance + 3 * np.sqrt(chance * (1 - chance) * (2 / len(ours) + 1 / len(theirs)))
    if repeated.mean() > allowed or np.array_equal(np.sort(ours), np.sort(theirs)):
        raise InputError(
            f"{repeated.sum():,} of the {len(theirs):,} unlabelled rows, from row {repeated.argmax() + 1:,} on, repeat "
            "rows of the table, but the transfer bound needs fresh ones; give rows that are not in the table."
        )
