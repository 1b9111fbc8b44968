"""Every bound, in the order in which it is shown."""

from margincv.bounds.results import Bound
from margincv.methods import Method

BOUNDS: dict[str, Method[Bound]] = {}
