"""How time and memory grow with the rows."""

import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks.suite.calls import Clock, elapsed, run_ours
from benchmarks.suite.cases import Shape

_SMALL, _LARGE, _LEFT_OUT = Shape(20_000, 50), Shape(200_000, 50), Shape(20_000, 10, m=20_000)

HEADINGS = (
    "Learner",
    "Time for 200,000 × 50 over 20,000 × 50 (limit 12)",
    "Peak memory at 200,000 × 50, over the data's 80 MB (limit 4)",
    "Peak memory at m = n = 20,000 (n × n is 3,200 MB)",
)


def growth_rows(learners: list[str], rng: np.random.Generator, clock: Clock) -> Iterator[tuple[str, ...]]:
    tables = {shape: shape.draw(rng) for shape in (_SMALL, _LARGE, _LEFT_OUT)}
    for learner in learners:
        small, large = (
            min(elapsed(clock, run_ours, learner, shape, *tables[shape]) for _ in range(3))
            for shape in (_SMALL, _LARGE)
        )
        share = _peak_bytes(learner, _LARGE, *tables[_LARGE]) / tables[_LARGE][0].nbytes
        left_out = _peak_bytes(learner, _LEFT_OUT, *tables[_LEFT_OUT])
        yield f"`{learner}`", f"{large / small:.1f}×", f"{share:.1f}×", f"{left_out / 1e6:.0f} MB"


def _peak_bytes(learner: str, shape: Shape, X: np.ndarray, y: np.ndarray) -> int:
    """What Python and NumPy allocate beyond the caller's own table."""
    tracemalloc.start()
    run_ours(learner, shape, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
