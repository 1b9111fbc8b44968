"""The one guarantee to quote."""

from margincv.bounds.results import Guarantee
from margincv.methods import Run


def guarantee(run: Run) -> Guarantee | None:
    return None
