"""What an estimate and an interval come to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """`gamma` is the margin at which errors were counted, if any. At 0 or below, the value is 1 by definition."""

    value: float
    gamma: float | None = None


@dataclass(frozen=True)
class Interval:
    """Approximate, at the level 1 − δ. It is never a guarantee."""

    value: float
    low: float
    high: float
