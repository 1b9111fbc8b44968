"""Every approximate interval, in the order in which it is shown."""

from margincv.estimates.results import Interval
from margincv.methods import Method

INTERVALS: dict[str, Method[Interval]] = {}
