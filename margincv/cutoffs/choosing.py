"""Picks a rule for an aim. A promise is certified by fixed-sequence testing (Angelopoulos et al., Learn then Test)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, betainccinv

from margincv.core.arrays import Indices
from margincv.core.formats import two_figures_up
from margincv.cutoffs.aims import Aim, CostAim, PromiseAim, PromiseKind
from margincv.cutoffs.bands import Band, Bands, ScoredRows
from margincv.cutoffs.candidates import unbeaten_cutoffs
from margincv.theory.binomial import clopper_pearson

# A long table has thousands of rules, of which most lie beyond the first failure.
_TESTS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class ChosenRule:
    """The rule at `place` among the `candidates`, of which those in `passed` kept the promise when tested.

    If the rows were fresh and independent, the promised measure is no worse than `bound`, except with chance δ.
    That is the target if it was `reached`, and otherwise what the one rule that was tested can promise.
    """

    candidates: Bands
    place: int
    reached: bool = True
    passed: range = range(0)
    bound: float | None = None

    @property
    def band(self) -> Band:
        return self.candidates[self.place]


@dataclass(frozen=True, eq=False)
class TestingOrder:
    """Rules to test one after another, from `start`."""

    candidates: Bands
    start: int = 0


def testing_order(kind: PromiseKind, guide: ScoredRows, tested_rows: int, delta: float) -> TestingOrder:
    """The safest rules select too few rows to pass, so it starts at the best bound that the `guide` foretells."""
    candidates = kind.candidates(guide)
    if not kind.guided:
        return TestingOrder(candidates)
    rows, errors = kind.at_stake(guide.outcomes(candidates))
    expected = rows * tested_rows / len(guide)
    share = (errors + 0.5) / (rows + 1)
    return TestingOrder(candidates, int(betainccinv(share * expected + 1, (1 - share) * expected, delta).argmin()))


@dataclass(frozen=True, eq=False)
class Shortlist:
    """All that a choice reads of its rows. It serves every aim of one kind, whatever the target or the costs.

    For each rule in the `order`, `counts` are a promise's rows at stake and errors, or else false alarms and misses.
    """

    order: TestingOrder
    counts: tuple[Indices, Indices]

    @classmethod
    def of(cls, aim: Aim, rows: ScoredRows, delta: float, order: TestingOrder | None = None) -> "Shortlist":
        """A guided promise holds only if its `order` was made without these rows."""
        if isinstance(aim, CostAim):
            cheap = unbeaten_cutoffs(rows)
            outcomes = rows.outcomes(cheap)
            return cls(TestingOrder(cheap), (outcomes.false_alarms, outcomes.missed))
        order = order or testing_order(aim.kind, rows, len(rows), delta)
        return cls(order, aim.kind.at_stake(rows.outcomes(order.candidates)))

    def choose(self, aim: Aim, delta: float) -> ChosenRule:
        return self._cheapest(aim) if isinstance(aim, CostAim) else self._certified(aim, delta)

    def _certified(self, aim: PromiseAim, delta: float) -> ChosenRule:
        """Given how many rows a rule selects, its errors are binomial. Stopping at the first failure spends δ once."""
        candidates = self.order.candidates
        start = self.order.start
        selected, errors = self.counts
        stop = start
        for first in range(start, len(candidates), _TESTS_AT_ONCE):
            block = slice(first, first + _TESTS_AT_ONCE)
            passes = bdtr(errors[block], selected[block], aim.allowed) <= delta
            stop += int(np.append(passes, False).argmin())
            if not passes.all():
                break
        if stop > start:
            return ChosenRule(candidates, stop - 1, True, range(start, stop), aim.target)
        # This limit is the first test turned round, so quoting it costs no further confidence.
        limit = clopper_pearson(int(selected[start]), int(errors[start]), delta)
        return ChosenRule(candidates, start, False, bound=aim.kind.share_wrong(two_figures_up(limit)))

    def _cheapest(self, aim: CostAim) -> ChosenRule:
        costs = aim.of_errors(*self.counts)
        ties = np.flatnonzero(costs == costs.min())
        return ChosenRule(self.order.candidates, int(ties[len(ties) // 2]))
