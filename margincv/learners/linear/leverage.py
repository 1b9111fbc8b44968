"""Ridge's leave-one-out from a single fit, where every training set is preprocessed alike.

If the fit on all rows has the residual eᵢ and the leverage hᵢ at row i, the fit without that row gives it the value
yᵢ − eᵢ / (1 − hᵢ). That is exact, by the Sherman–Morrison formula.
"""

import numpy as np

from margincv.core.arrays import Floats
from margincv.core.parameters import Params
from margincv.learners.linear.batch import LEAST_REMAINDER
from margincv.learners.preprocessing import Design

# Past this, squares so outweigh the penalty that rounding shows in the leverages.
_MOST_SQUARES_PER_PENALTY = 1e8
# The sign of a value nearer to 0 may be rounding's.
_LEAST_DECISION = 1e-9


def left_out_decisions(design: Design, params: Params) -> Floats | None:
    """None where the formula does not hold, or would be imprecise."""
    if design.learns_numbers or design.sparse or min(design.data.class_counts.values()) < 2:
        return None
    alpha = params["alpha"]
    y = design.data.y
    centred = design.matrix - np.ones(len(y)) @ design.matrix / len(y)
    wide = design.width > len(y)
    gram = centred @ centred.T if wide else centred.T @ centred
    if gram.diagonal().max() > _MOST_SQUARES_PER_PENALTY * alpha:
        return None
    inverse = np.linalg.inv(gram + alpha * np.eye(len(gram)))
    targets = y - y.mean()
    if wide:
        residuals = alpha * (inverse @ targets)
        remainders = alpha * inverse.diagonal() - 1 / len(y)
    else:
        residuals = targets - centred @ (inverse @ (targets @ centred))
        remainders = 1 - 1 / len(y) - np.einsum("ij,ij->i", centred @ inverse, centred)
    if remainders.min() < LEAST_REMAINDER:
        return None
    decisions: Floats = y - residuals / remainders
    return decisions if np.abs(decisions).min() >= _LEAST_DECISION else None
