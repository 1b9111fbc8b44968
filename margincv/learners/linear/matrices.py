"""Stacks of small symmetric matrices, one for each fit."""

import numpy as np

from margincv.arrays import Floats, Indices
from margincv.preprocessing.frame import blocks

# Keeps collinear columns solvable when the penalty is lost in rounding.
_JITTER = 1e-14


def add_to_diagonals(matrices: Floats, penalty: Floats | float) -> None:
    diagonals = np.einsum("...ii->...i", matrices)
    diagonals *= 1 + _JITTER
    diagonals += penalty


def gram(matrix: Floats, rows: Indices) -> Floats:
    """Σ x·xᵀ over the given rows."""
    total = np.zeros((matrix.shape[1],) * 2)
    for block in blocks(len(rows), min(matrix.shape[1], 32)):
        chosen = matrix.take(rows[block], axis=0)
        total += chosen.T @ chosen
    return total


def weighted_grams(rows: Floats, weights: Floats) -> Floats:
    """Σ weight·x·xᵀ for each row of weights."""
    columns = np.ascontiguousarray(rows.T)
    if len(weights) > len(columns):
        products = (columns[:, None] * columns).reshape(-1, len(rows))
        return (weights @ products.T).reshape(len(weights), len(columns), -1)
    return ((weights[:, None] * columns).reshape(-1, len(rows)) @ rows).reshape(len(weights), len(columns), -1)


def times(matrices: Floats, vectors: Floats) -> Floats:
    """Each fit's matrix times its vector. A stack of one serves every fit."""
    product: Floats = vectors @ matrices[0].T if len(matrices) == 1 else (matrices @ vectors[..., None])[..., 0]
    return product
