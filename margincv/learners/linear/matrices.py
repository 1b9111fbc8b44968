"""Stacks of small symmetric matrices, one for each fit."""

import numpy as np

from margincv.arrays import Floats, Indices
from margincv.preprocessing.frame import Frame, blocks

# Keeps collinear columns solvable when the penalty is lost in rounding.
_JITTER = 1e-14


def is_wide(frame: Frame) -> bool:
    """Wide tables are solved in the dual, with matrices of rows by rows."""
    return frame.width > 1.25 * len(frame.matrix)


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
    fits, columns = len(weights), rows.shape[1]
    if columns <= min(fits, 24):
        by_column = np.ascontiguousarray(rows.T)
        return (weights @ (by_column[:, None] * by_column).reshape(-1, len(rows)).T).reshape(fits, columns, columns)
    return np.array([_weighted_gram(rows, own) for own in weights])


def _weighted_gram(rows: Floats, weights: Floats) -> Floats:
    if 3 * np.count_nonzero(weights) < 2 * len(weights):
        counted = np.flatnonzero(weights)
        rows, weights = rows.take(counted, axis=0), weights[counted]
    scaled = rows * np.sqrt(weights)[:, None]
    return scaled.T @ scaled


def times(matrices: Floats, vectors: Floats) -> Floats:
    """Each fit's matrix times its vector. A stack of one serves every fit."""
    product: Floats = vectors @ matrices[0].T if len(matrices) == 1 else (matrices @ vectors[..., None])[..., 0]
    return product
