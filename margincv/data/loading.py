"""`margincv.load`: a name in, a data set out."""

from margincv.data.bundled import BUNDLED, load_bundled
from margincv.data.dataset import Dataset
from margincv.data.limits import MAX_ROWS
from margincv.data.synthetic import SOURCES
from margincv.errors import unknown_name
from margincv.parameters import Parameter, Params, resolve
from margincv.streams import SEED

ROWS = Parameter(
    "n", "Rows (n)", "The size of the sample.", None, int, 2, MAX_ROWS, unset="All",
    steps=(20, 40, 60, 100, 150, 200, 300, 600, 1000, 2000, 3000, 5000, 10_000, 30_000, 100_000),
)  # fmt: skip


def load(source: str, *, n: int | None = None, seed: int = 0, params: Params | None = None) -> Dataset:
    """Load a bundled set or draw from a synthetic source.

    `n` is the number of rows to draw, or the size of a uniform subsample. `params` are a source's.
    """
    n, seed = ROWS.check(n), SEED.check(seed)
    if source in SOURCES:
        return SOURCES[source].population(params).sample(n or SOURCES[source].rows, seed)
    if source not in BUNDLED:
        raise unknown_name("data set", source, [*BUNDLED, *SOURCES])
    resolve(source, (), params)
    data = load_bundled(source)
    return data if n is None else data.resized(n, seed)
