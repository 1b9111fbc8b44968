"""The rules that are worth trying, each list from the safest to the boldest."""

import numpy as np

from margincv.core.arrays import Floats, Indices
from margincv.cutoffs.bands import Bands, ScoredRows

# Each rule selects about this many times the rows of the one before. A finer grid gains next to nothing.
_GROWTH = 1.02
_TIE_BREAK = 1e-9


def below_each_positive(rows: ScoredRows) -> Bands:
    """The cut-off just under each positive row's score, rising: Tong, Feng and Li's order statistics."""
    missed = rows.outcomes(Bands.at(rows.cutoffs)).missed
    cutoffs = rows.cutoffs[:-1][np.diff(missed) > 0]
    return Bands.at(cutoffs if len(cutoffs) else rows.cutoffs[:1])


def unbeaten_cutoffs(rows: ScoredRows) -> Bands:
    """Rising. A cut-off is beaten if a neighbour makes fewer errors of one kind, and no more of the other."""
    outcomes = rows.outcomes(Bands.at(rows.cutoffs))
    higher_misses_more = np.append(np.diff(outcomes.missed) > 0, True)
    lower_alarms_more = np.append(True, np.diff(outcomes.false_alarms) < 0)
    return Bands.at(rows.cutoffs[higher_misses_more & lower_alarms_more])


def falling_cutoffs(rows: ScoredRows) -> Bands:
    cutoffs = rows.cutoffs[-2::-1]
    outcomes = rows.outcomes(Bands.at(cutoffs))
    return Bands.at(cutoffs[_thinned(outcomes.caught + outcomes.false_alarms)])


def narrowing_margins(rows: ScoredRows) -> Bands:
    """Each step also decides the scores that are the next least likely to be wrong, on whichever side they lie."""
    cutoffs = rows.cutoffs
    below = rows.outcomes(Bands.at(cutoffs))
    sizes = np.diff(below.missed + below.cleared)
    chance = _chance_of_positive(np.diff(below.missed), sizes)
    order = np.argsort(np.minimum(chance, 1 - chance), kind="stable")
    steps = _thinned(sizes[order].cumsum())
    from_below = (chance[order] < 0.5).cumsum()[steps]
    from_above = steps + 1 - from_below
    return Bands(cutoffs[from_below], cutoffs[-1 - from_above])


def _chance_of_positive(positives: Indices, sizes: Indices) -> Floats:
    """For each run of tied scores. It is an isotonic fit, with its steps joined by slopes so that it always rises."""
    from scipy.optimize import isotonic_regression

    fit = isotonic_regression(positives / sizes, weights=sizes.astype(np.float64))
    edges = np.concatenate([[0], sizes.cumsum()]) / sizes.sum()
    ranks = (edges[:-1] + edges[1:]) / 2
    centres = (edges[fit.blocks[:-1]] + edges[fit.blocks[1:]]) / 2
    chance: Floats = (1 - _TIE_BREAK) * np.interp(ranks, centres, fit.x[fit.blocks[:-1]]) + _TIE_BREAK * ranks
    return chance


def _thinned(selected: Indices) -> Indices:
    """Places in a rising list of counts, the first and the last among them."""
    steps = 2 + int(np.log(selected[-1]) / np.log(_GROWTH))
    return np.unique(selected.searchsorted(np.geomspace(1, selected[-1], steps)))
