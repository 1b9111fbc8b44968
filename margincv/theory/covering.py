"""Covering numbers lg N∞(ε, k), all strict, and fat-shattering dimensions. One too large for a float is infinite."""

import math

import numpy as np

from margincv.theory.counting import (
    LARGEST_COUNT,
    LN2,
    generous_floor,
    lg,
    log2_binomial,
    log2_binomial_sum,
    log2_lattice_points,
)

# The paper's σ(y) = tanh(y/2) has this Lipschitz constant.
_SIGMOID_SLOPE = 0.5


def ball(eps: float, dimension: int, radius: float = 1) -> float:
    """Weights in a ball, on inputs of dual norm at most 1."""
    return dimension * math.log2(1 + 2 * radius / eps)


def sphere(eps: float, dimension: int) -> float:
    """Weights of norm exactly 1: lg((2/ε + 1)^D − (2/ε − 1)^D)."""
    return ball(eps, dimension) + math.log2(-math.expm1(-2 * dimension * math.atanh(eps / 2)))


def hilbert(eps: float, k: int) -> float:
    """Inner products of unit vectors, in any dimension."""
    return log2_lattice_points(k, hilbert_fat(eps))


def hilbert_fat(gamma: float) -> float:
    return generous_floor(1 / gamma / gamma)


def convex_hull(eps: float, k: int, log2_growth: float) -> float:
    """Votes of any number of ±1-valued functions from a class with this growth on k points."""
    draws = _maurey_draws(eps, k)
    if draws >= LARGEST_COUNT:
        return math.inf
    if log2_growth < lg(LARGEST_COUNT):
        return log2_binomial(2**log2_growth + draws - 1, draws)
    return draws * _log2_add(log2_growth, lg(draws)) - math.lgamma(draws + 1) / LN2


def network(eps: float, weights: int, layers: int, norm: float) -> float:
    """A fixed architecture of σ units, each with ℓ₁ norm at most `norm`. Biases count as weights."""
    gain = 0.0
    for _ in range(layers):
        gain = _SIGMOID_SLOPE * (1 + norm * gain)
    return ball(eps, weights, norm * gain)


def network_of_any_width(eps: float, k: int, inputs: int, layers: int, norm: float) -> float:
    """The paper's class F_ℓ, in which a unit may read any number of units from any earlier layer."""
    atoms = lg(inputs)
    for layer in range(1, layers):
        atoms = _log2_add(atoms, network_of_any_width(eps / norm, k, inputs, layer, norm))
    return _maurey_draws(eps / norm, k) * _log2_add(1 + atoms, 0)


def network_in_mean_square(eps: float, inputs: int, layers: int, norm: float) -> float:
    """The bound on lg N₂ that §6.3 quotes, for norm ≥ ½. It is no bound on lg N∞."""
    exponent = 2 * layers * (lg(3) - lg(eps)) + layers * (layers + 1) * lg(2 * norm)
    return 2**exponent * lg(2 * inputs + 2) / 6 if exponent < 1000 else math.inf


def variation(eps: float, k: int, total: float) -> float:
    """Functions from an interval into [−1, 1] with total variation at most `total`."""
    return lg(math.ceil(2 / eps) + 1) + log2_lattice_points(k - 1, generous_floor(total / eps + 0.5))


def variation_fat(gamma: float, total: float) -> float:
    return 1 + generous_floor(total / (2 * gamma))


def from_fat(eps: float, k: int, fat: float) -> float:
    """Theorem 14's first form, where `fat` is the fat-shattering dimension at ε/4."""
    d, b = int(min(fat, k)), int(generous_floor(4 / eps))
    if d == 0:
        return 0.0
    # In whole numbers while that is cheap, since y can be exactly a power of 2 and is then rounded up.
    log2_y = lg(sum(math.comb(k, i) * b**i for i in range(1, d + 1))) if d <= 8 else log2_binomial_sum(k, d, float(b))
    return 1 + math.ceil(log2_y) * lg(k * b * b)


def from_fat_closed(eps: float, k: int, fat: float) -> float:
    """Theorem 14's looser second form. It is false for d > k, so d is cut to k."""
    d = min(fat, k)
    return 1 + d * lg(4 * math.e * k / (d * eps)) * lg(16 * k / eps**2) if d else 0.0


def _maurey_draws(eps: float, k: int) -> float:
    """So many random atoms that their mean is, for some draw, within ε on all k points."""
    return generous_floor(2 * math.log(2 * k) / eps / eps) + 1


def _log2_add(first: float, second: float) -> float:
    return float(np.logaddexp2(first, second))
