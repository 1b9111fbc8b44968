"""Growth functions: lg of how many ways a class can label k points."""

import math

from margincv.theory.counting import log2_binomial, log2_binomial_sum


def sauer(k: int, d: int) -> float:
    """Sauer's lemma for VC dimension d, as the sum, which is valid for every k."""
    return log2_binomial_sum(k, d)


def sauer_closed(k: int, d: int) -> float:
    """The paper's looser (ek/d)^d, for k ≥ d ≥ 1."""
    return d * math.log2(math.e * k / d)


def halfspaces(k: int, d: int) -> float:
    """Cover's count of the affine halfspaces of d dimensions."""
    return 1 + log2_binomial_sum(k - 1, d)


def stumps(k: int, d: int) -> float:
    return math.log2(2 * d * (k - 1) + 2)


def trees_by_leaves(k: int, d: int, leaves: int) -> float:
    """Axis-aligned trees on k ≥ 2 points: a shape, a test at each inner node and a sign at each leaf."""
    log2_catalan = log2_binomial(2 * (leaves - 1), leaves - 1) - math.log2(leaves)
    return log2_catalan + _tests_and_signs(k, d, leaves)


def trees_by_depth(k: int, d: int, depth: int) -> float:
    """A shallower tree labels the points as some full tree does, so there is one shape."""
    return _tests_and_signs(k, d, 2**depth) if depth < 64 else math.inf


def _tests_and_signs(k: int, d: int, leaves: int) -> float:
    return (leaves - 1) * math.log2(d * (k - 1)) + leaves
