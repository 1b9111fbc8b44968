"""New rows, read as the training table was."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from margincv.core.errors import Fix, InputError
from margincv.data import containers
from margincv.data.dataset import Dataset
from margincv.data.features import Features
from margincv.data.loading import opened
from margincv.data.preparing.recipe import Recipe
from margincv.data.reading.grid import Grid
from margincv.data.reading.notes import listed, quoted
from margincv.data.reading.options import Reading
from margincv.data.reading.quantities import STRAYS
from margincv.data.reading.table import Column, Table
from margincv.data.reading.upload import Upload
from margincv.studies.decide.matching import in_form_of


@dataclass(frozen=True, eq=False)
class NewRows:
    """`cells` are the rows as they came, and `notes` say what the reader made of a file.

    `unseen` holds, by column, the levels that the training table never had.
    """

    features: Features
    cells: pd.DataFrame
    unseen: dict[str, list[str]]
    notes: tuple[str, ...] = ()

    @property
    def unseen_words(self) -> str:
        found = "; ".join(f"{quoted(name)} holds {listed(levels)}" for name, levels in self.unseen.items())
        return f"In the new rows, {found}, which the training table never does" if found else ""

    def refuse_unseen(self) -> None:
        if self.unseen:
            advice = "correct them, or pass allow_unseen=True (--allow-unseen) to decide those rows all the same"
            raise InputError(self.unseen_words, Fix("allow_unseen", True), advice)


def read_new_rows(source: object, data: Dataset) -> NewRows:
    """`source` is a file, a table with the inputs' names, a data set from `load`, or rows in the form of X."""
    if isinstance(source, Dataset):
        source = pd.DataFrame({name: column.series() for name, column in source.columns.items()})
    try:
        features, cells, notes = _read(source, data)
    except InputError as error:
        cause = error.cause[0].lower() + error.cause[1:] if error.cause[1:2].islower() else error.cause
        raise InputError(f"In the new rows, {cause}", Fix("apply"), error.advice) from error
    return NewRows(features, cells, _unseen_levels(features, data.features), notes)


def _read(source: Any, data: Dataset) -> tuple[Features, pd.DataFrame, tuple[str, ...]]:
    if isinstance(source, str | PathLike | Upload):
        file = opened(source)
        recipe = data.recipe or _recipe_of(data)
        grid = recipe.grid(file)
        table = recipe.typed(grid, "New rows")
        frame = _inputs(table, recipe, data)
        return in_form_of(frame, data.features), _cells(grid), tuple(note.text for note in table.notes)
    if data.recipe and (isinstance(source, pd.DataFrame) or containers.is_foreign_frame(source)):
        frame = source if isinstance(source, pd.DataFrame) else containers.to_pandas(source)
        # With a number in it no row is blank, so none is skipped.
        table = data.recipe.read(frame.assign(**{"margincv row": np.arange(len(frame))}))
        return in_form_of(_inputs(table, data.recipe, data), data.features), frame, ()
    if data.recipe and data.features.categories:
        raise InputError("The columns have no names to go by", advice="pass a DataFrame or a file")
    features = in_form_of(source, data.features)
    return features, source if isinstance(source, pd.DataFrame) else pd.DataFrame(index=range(len(features))), ()


def _recipe_of(data: Dataset) -> Recipe:
    """For a built-in set or arrays, which came from no file."""
    if not data.features.readable:
        raise InputError("A file cannot stand for texts or a sparse matrix", advice="pass rows in the form of X")
    given = data.features.given
    # A file spells these out.
    flags = given.select_dtypes(["bool", "boolean"]).columns if isinstance(given, pd.DataFrame) else ()
    spelled = {str(name): Column("category", pd.Categorical([], ["False", "True"])) for name in flags}
    columns = {name: column.take(slice(0)) for name, column in data.columns.items()} | spelled
    blank = Table(data.title, columns, np.empty(0, dtype=np.intp))
    return Recipe(Reading(), blank, data.label, list(data.features.names), None, {})


def _cells(grid: Grid) -> pd.DataFrame:
    """Text stays as it was written, so that 007 is not turned into 7."""
    columns = [cells.to_pandas(types_mapper=pd.ArrowDtype).astype(object) for cells in grid.cells]
    names = [name or f"column {place}" for place, name in enumerate(grid.names or ())]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def _inputs(table: Table, recipe: Recipe, data: Dataset) -> pd.DataFrame:
    frame: pd.DataFrame = recipe.features(table).given
    names = recipe.names_in(table)
    for name in recipe.inputs:
        trained = recipe.blank.columns[name]
        if STRAYS in table.columns[names[name]].remarks and STRAYS not in trained.remarks:
            raise InputError(f"{quoted(name)} holds text, but it must hold {trained.kind}s", advice="correct it")
    # A model that was trained on X knows its dates as dates.
    dates = () if data.recipe else data.features.dates
    return frame.assign(**{name: table.columns[names[name]].series() for name in dates})


def _unseen_levels(features: Features, trained: Features) -> dict[str, list[str]]:
    found = {
        name: sorted({*features.categories[name].dropna().unique()} - {*column.dropna().unique()})
        for name, column in trained.categories.items()
    }
    return {name: levels for name, levels in found.items() if levels}
