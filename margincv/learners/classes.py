"""The function classes that a learner can declare. `bounds` works out their capacity on a data set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Linear:
    """Cosine-normalised affine functions of the preprocessed columns, fitted with an L2 penalty."""


@dataclass(frozen=True)
class Kernel:
    """Cosine-normalised functions of a positive semi-definite kernel, plus a bias."""


@dataclass(frozen=True)
class Trees:
    """The score's sign is that of one axis-aligned tree. A limit of None was not fixed in advance."""

    max_depth: int | None
    max_leaves: int | None = None


@dataclass(frozen=True)
class Votes:
    """The score lies in the convex hull of ±1-valued trees."""

    base: Trees


@dataclass(frozen=True)
class Network:
    """§6.3: `layers` layers of σ units with ‖w‖₁ ≤ `norm`, bias included, on inputs clipped to [−1, 1].

    Every layer but the last has `hidden` units, each fed by the whole layer before it.
    """

    layers: int
    hidden: int
    norm: float


@dataclass(frozen=True)
class Variation:
    """§7: functions of the one numeric column into [−1, 1], with total variation at most `variation`."""

    variation: float


FunctionClass = Linear | Kernel | Trees | Votes | Network | Variation
