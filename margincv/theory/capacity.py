"""What is known of the size of each function class."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from margincv.theory import covering, growth

# Below this scale the formulas overflow, and no cover could say anything.
_FINEST = 1e-100


@dataclass(frozen=True)
class Capacity:
    """lg Π(k) of the class's signs, lg N∞(ε, k) of its scores, and fat(γ). None means that none is known."""

    growth: Callable[[int], float] | None = None
    cover: Callable[[float, int], float] | None = None
    fat: Callable[[float], float] | None = None

    def log2_growth(self, k: int) -> float:
        """No class labels k points in more than 2^k ways."""
        return float(min(k, self.growth(k)) if self.growth else k)

    def log2_cover(self, eps: float, k: int) -> float:
        """What a margin theorem may use as lg N∞(ε, k): the growth function serves wherever it is smaller."""
        return min(self.log2_growth(k), self.cover(eps, k) if self.cover and eps > _FINEST else math.inf)

    def fat_dimension(self, gamma: float) -> float:
        return self.fat(gamma) if self.fat and gamma > _FINEST else math.inf


def halfspaces(dimensions: int) -> Capacity:
    """Cosine-normalised affine functions; the bias is one more weight."""
    return Capacity(
        partial(growth.halfspaces, d=dimensions),
        lambda eps, k: min(covering.sphere(eps, dimensions + 1), covering.hilbert(eps, k)),
        lambda gamma: min(covering.hilbert_fat(gamma), dimensions + 1),
    )


def kernel() -> Capacity:
    return Capacity(cover=covering.hilbert, fat=covering.hilbert_fat)


def trees(dimensions: int, depth: int | None = None, leaves: int | None = None) -> Capacity:
    """Axis-aligned trees that keep to whichever limits are given."""
    if depth == 1 or leaves == 2:
        return Capacity(partial(growth.stumps, d=dimensions))
    return Capacity(
        lambda k: min(
            growth.trees_by_depth(k, dimensions, depth) if depth else math.inf,
            growth.trees_by_leaves(k, dimensions, leaves) if leaves else math.inf,
        )
    )


def votes(base: Capacity) -> Capacity:
    return Capacity(cover=lambda eps, k: covering.convex_hull(eps, k, base.log2_growth(k)))


def network(inputs: int, layers: int, hidden: int | None, norm: float) -> Capacity:
    """Layers of `hidden` σ units, or of any width, then one output unit. A bias reads one more, constant, input."""
    if hidden is None:
        return Capacity(cover=lambda eps, k: covering.network_of_any_width(eps, k, inputs + 1, layers, norm))
    widths = [inputs, *[hidden] * (layers - 1), 1]
    weights = sum((widths[layer] + 1) * widths[layer + 1] for layer in range(layers))
    return Capacity(cover=lambda eps, k: covering.network(eps, weights, layers, norm))


def variation(total: float) -> Capacity:
    return Capacity(cover=partial(covering.variation, total=total), fat=partial(covering.variation_fat, total=total))


def of_vc_dimension(dimension: int) -> Capacity:
    return Capacity(partial(growth.sauer, d=dimension))


def of_fat_dimension(fat: Callable[[float], float]) -> Capacity:
    """The cover is Theorem 14's."""
    return Capacity(cover=lambda eps, k: covering.from_fat(eps, k, fat(eps / 4)), fat=fat)
