"""The paper's theorems, with the draft's misprints corrected. Capacities are given in bits."""

import math
from typing import NamedTuple

from margincv.theory import covering
from margincv.theory.counting import LN2, lg


class Tail(NamedTuple):
    """The form that every theorem takes: for ε ≥ `least`, P(error > estimate + ε) < 2^(factor + capacity − rate·ε).

    If `whole`, rate·ε counts rows and is rounded to the safe side.
    """

    rate: float
    factor: float
    capacity: float
    least: float = 0.0
    whole: bool = False

    def epsilon(self, delta: float) -> float:
        """The ε form: what is added to the estimate, with probability at least 1 − δ."""
        bits = self.factor + self.capacity - lg(delta)
        return max(self.least, (math.ceil(bits) if self.whole else bits) / self.rate)

    def log2_probability(self, epsilon: float) -> float | None:
        """The probability form, or None where the theorem does not state one."""
        if epsilon < self.least:
            return None
        exponent = self.rate * epsilon
        return self.factor + self.capacity - (math.floor(exponent) if self.whole else exponent)

    def for_every_margin(self, gamma: float) -> "Tail":
        """Pay δγ/2 for δ, so that γ ≤ 1 may be chosen after the data. The cover must be at γ/4, not γ/2."""
        if not 0 < gamma <= 1:
            raise ValueError(f"The margin must lie in (0, 1], not {gamma}.")
        return self._replace(factor=self.factor + 1 - lg(gamma))


class Folding(NamedTuple):
    """n rows in m ≥ 3 folds, for the cross-validation or the holdout part of a theorem."""

    n: int
    m: int
    cv: bool
    root_term: bool = True

    @property
    def fold(self) -> int:
        """The paper's n/m, which it takes to be whole."""
        return self.n // self.m

    @property
    def points(self) -> int:
        """The number of points on which the capacity is measured."""
        return self.n + self.fold


def theorem1(n: int, log2_growth: float, slack: float) -> Tail:
    """For training error at most (1 − slack)·ε, with Π at 2n. The paper calls the slack γ; it is no margin."""
    return Tail(slack**2 * n / (4 * LN2), 3, log2_growth)


def theorem2(n: int, log2_growth: float) -> Tail:
    """For no training error, with Π at 2n."""
    return Tail(n / 2, 1, log2_growth, least=8 / n)


def theorems3to7(folding: Folding, log2_capacity: float) -> Tail:
    """Theorems 3 to 5 with Π, and Theorems 6 and 7 with N(γ/2) for a γ fixed in advance. Lemma 17 gives the m."""
    factor = lg(2 * folding.m if folding.cv else 2)
    return Tail(folding.fold / 2, factor, 2 * log2_capacity, math.sqrt(2 / folding.fold) if folding.root_term else 0)


def theorem12(folding: Folding, gamma: float, log2_cover: float) -> Tail:
    """Theorems 8, 9 and 12, with N(γ/4). Theorems 13, 15 and 16 are this with the capacities below."""
    return theorems3to7(folding, log2_cover).for_every_margin(gamma)


def theorem13_capacity(gamma: float, inputs: int, layers: int, norm: float) -> float:
    """Unproved: it bounds lg N₂ where Theorem 12 needs lg N∞. A bias reads a constant input, which `inputs` counts."""
    return covering.network_in_mean_square(gamma / 4, inputs, layers, norm)


def theorem15_capacity(n: int, gamma: float, fat: float) -> float:
    """The lg N of Theorems 15 and 16, where `fat` is the fat-shattering dimension at γ/16."""
    return 4 * fat * (lg(23 * n) - lg(gamma)) ** 2


def margin_resubstitution(n: int, log2_cover: float) -> Tail:
    """§5.3: for no training error at a margin γ fixed in advance, with N(γ/2) at 2n."""
    return Tail(n / (4 * LN2), 2, log2_cover)
