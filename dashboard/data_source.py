"""The sidebar's choice of data."""

from dataclasses import replace

from dashboard import state
from dashboard.controls import control, folded
from margincv.data.bundled import BUNDLED, load_bundled
from margincv.data.dataset import Dataset
from margincv.data.loading import ROWS, load
from margincv.data.synthetic import SOURCES
from margincv.parameters import Parameter

DATA = Parameter(
    "data",
    "Data",
    "Synthetic sources have a known true error; the others are real tables.",
    "gaussians",
    str,
    choices={
        **{id: f"{source.title} (synthetic)" for id, source in SOURCES.items()},
        **{id: entry.title for id, entry in BUNDLED.items()},
    },
)


def choose_data(seed: int) -> Dataset:
    """Draw the controls and load the data. A source's settings are kept under keys such as `moons.n`."""
    name = control(DATA)
    if name in SOURCES:
        rows = replace(ROWS, default=SOURCES[name].rows, unset=None)
        params = folded("Data settings", [rows, *SOURCES[name].parameters], f"{name}.")
        return load(name, n=params.pop("n"), seed=seed, params=params)
    rows = replace(ROWS, high=len(load_bundled(name)))
    return load(name, n=folded("Data settings", [rows], f"{name}.")["n"], seed=seed)


def rows_key() -> str:
    """The key that holds the number of rows of the chosen data."""
    return f"{state.get(DATA)}.n"
