"""Cross-validates the choice of a rule: each round chooses on some rows, and is judged on others."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from margincv.core.arrays import Flags, Floats, Indices
from margincv.cutoffs.bands import Band, ScoredRows
from margincv.measures.predictions import Predictions
from margincv.resampling.splits import Split

# As a share of the rows that do not get the rule's commonest answer.
_MOST_DIFFERING = 1 / 3
_FEW_ROWS = 10


class Round(NamedTuple):
    """`rows` are the places in the table of the rows that are `judged`."""

    chosen_on: ScoredRows
    judged: ScoredRows
    rows: Indices


class Calls(NamedTuple):
    """What the rounds' rules said of their judged rows. A row that is not `decided` was passed to a person."""

    predictions: Predictions
    decided: Flags
    scores: Floats

    def resemble(self, band: Band) -> bool:
        """Whether the rounds' rules mostly said what this one would, so that their figures speak for it."""
        own = band.calls(self.scores)
        differing = ((own > 0) != self.predictions.predicted) | ((own != 0) != self.decided)
        commonest = max(np.count_nonzero(own == call) for call in (-1, 0, 1))
        return bool(np.count_nonzero(differing) <= max(_FEW_ROWS, _MOST_DIFFERING * (len(own) - commonest)))


def rounds_within(rows: ScoredRows, splits: Sequence[Split]) -> Iterator[Round]:
    """For one model's scores, which no round refits."""
    for split in splits:
        yield Round(rows.take(split.training_rows(len(rows))), rows.take(split.test), split.test)


def pooled_calls(rounds: Iterable[tuple[Band, ScoredRows, Indices]]) -> Calls:
    """From each round's rule, with its `judged` rows and their places."""
    places: list[Indices] = []
    actual: list[Flags] = []
    scores: list[Floats] = []
    calls: list[Floats] = []
    for band, judged, rows in rounds:
        places.append(rows)
        actual.append(judged.actual)
        scores.append(judged.scores)
        calls.append(band.calls(judged.scores))
    called = np.concatenate(calls)
    sizes = np.array([len(rows) for rows in places])
    predictions = Predictions(np.concatenate(places), sizes, np.concatenate(actual), called > 0)
    return Calls(predictions, called != 0, np.concatenate(scores))
