"""The one figure to quote: the final model's error, with an approximate interval."""

from margincv.arrays import Flags, Indices
from margincv.estimates.losses import by_repeat
from margincv.estimates.proportions import effective_size, wilson
from margincv.estimates.results import Interval
from margincv.estimates.schemes import REPEATED_CV
from margincv.methods import Method, Run


def error_interval(losses: Flags, groups: Indices | None, delta: float) -> Interval:
    return wilson(float(losses.mean()), effective_size(losses, groups) / (1 / 3 + 10 / 9), delta)


def headline(run: Run) -> Interval:
    losses, _ = by_repeat(run.resamples[REPEATED_CV])
    return error_interval(losses, run.data.groups, run.settings.delta)


HEADLINE = Method(
    id="headline",
    label="Best estimate",
    help="Repeated cross-validation, with an approximate interval for the final model's error.",
    compute=headline,
    tier="standard",
    scheme=REPEATED_CV,
)
