"""When each linear learner works on a table without its zeros, and roughly how many seconds some fits then take.

The seconds are None where the learner works on the dense table.
"""

from margincv.core.parameters import Params
from margincv.learners.linear import costs
from margincv.learners.linear.objective import ROWS_A_COLUMN
from margincv.learners.preprocessing import Design

# With more columns, ridge is quicker by conjugate gradients than by factorising.
_RIDGE_DIRECT_WIDTH = 400
_WEAK_C = 100
# Even where conjugate gradients crawl, they are quicker than factorising a matrix of a higher order.
_MOST_FACTORISED = 800
_MOST_FACTORISED_IF_WEAK = 2000


def iterates(design: Design, C: float, *, hinged: bool = False) -> bool:
    """Whether to take Newton steps by conjugate gradients."""
    most = _MOST_FACTORISED_IF_WEAK if C > _WEAK_C else _MOST_FACTORISED
    can_factorise = design.fits_dense and min(len(design.data), design.width) <= most
    return design.sparse and not (can_factorise and _crawls(design, C, hinged))


def _crawls(design: Design, C: float, hinged: bool) -> bool:
    """Standardising a column of mostly zeros weakens its penalty, which is enough to make the hinge crawl."""
    weakly_penalised = design.width if C > _WEAK_C else design.numeric * hinged
    return len(design.data) < ROWS_A_COLUMN * weakly_penalised


def svm_iterates(design: Design, params: Params) -> bool:
    return not params["hard_margin"] and iterates(design, params["C"], hinged=True)


def ridge_iterates(design: Design, params: Params) -> bool:
    return design.width > _RIDGE_DIRECT_WIDTH and iterates(design, 1 / params["alpha"])


def ridge_factorises(design: Design) -> bool:
    """Whether ridge solves as usual, with Gram matrices made from the sparse table."""
    return design.sparse and design.width <= _RIDGE_DIRECT_WIDTH


def logistic_seconds(design: Design, params: Params, fits: int) -> float | None:
    return fits * _descent(design, 100, 400) * costs.slowdown(params) if iterates(design, params["C"]) else None


def svm_seconds(design: Design, params: Params, fits: int) -> float | None:
    return fits * _descent(design, 120, 3000) * costs.slowdown(params) if svm_iterates(design, params) else None


def ridge_seconds(design: Design, params: Params, fits: int) -> float | None:
    if ridge_iterates(design, params):
        return fits * _descent(design, 80, 1000)
    if not ridge_factorises(design):
        return None
    rows = len(design.data)
    return fits * costs.ridge_left_out(rows, design.width, params) + _not_left_out(fits, rows) * _passes(design, 40)


def bayes_seconds(design: Design, params: Params, fits: int) -> float | None:
    if not design.sparse:
        return None
    rows = len(design.data)
    return fits * costs.bayes_left_out(rows, design.width, params) + _not_left_out(fits, rows) * _passes(design, 25)


def _not_left_out(fits: int, rows: int) -> int:
    """More fits than rows are taken to include leave-one-out."""
    return fits if fits < rows else fits - rows


def _descent(design: Design, usual: int, crowded: int) -> float:
    """A fit takes more products where there are few rows for each numeric column."""
    return _passes(design, crowded if len(design.data) < ROWS_A_COLUMN * design.numeric else usual)


def _passes(design: Design, count: int) -> float:
    """The seconds for this many products of the table with a vector."""
    return count * (2e-5 + 1e-9 * (design.nonzeros + 2 * len(design.data) + 5 * design.width))
