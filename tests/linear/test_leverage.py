"""Ridge's leave-one-out by formula is what the fits one by one give."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifierCV

from margincv.data.preparing.given import as_dataset
from margincv.fitting.fitter import Fitter
from margincv.learners.linear.leverage import left_out_decisions
from margincv.resampling.splits import EachRow


def table(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + rng.normal(0, 5, columns)
    return X, X[:, 0] - X[:, 0].mean() + rng.normal(size=rows) > 0


def with_levels(X, y):
    """The first row has a level to itself."""
    return pd.DataFrame(X).assign(kind=["lone", *np.resize(["a", "b", "c"], len(y) - 1)]), y


def with_cell(value):
    X, y = table(60, 3)
    X[0, 1] = value
    return X, y


CASES = {
    "long": (table(200, 6), "fixed", True),
    "wide": (table(30, 90), "fixed", True),
    "levels": (with_levels(*table(60, 2)), "fixed", True),
    "scaled by each fit": (table(60, 3), "fold", False),
    "imputed by each fit": (with_cell(np.nan), "fixed", False),
    "vast cell": (with_cell(1e12), "fixed", False),
    "high leverage": (with_cell(1500), "fixed", False),
    "tie": ((np.zeros((5, 1)), np.array([0, 0, 1, 1, 1])), "fixed", False),
    "lone positive": ((table(20, 2)[0], np.arange(20) == 3), "fixed", False),
}


@pytest.mark.parametrize("alpha", [0.1, 30])
@pytest.mark.parametrize("case", CASES)
def test_the_formula_agrees_with_the_fits_or_gives_way_to_them(case, alpha):
    (X, y), scale, by_formula = CASES[case]
    fitter = Fitter(as_dataset(X, y), "ridge", {"alpha": alpha}, scale=scale)
    assert (left_out_decisions(fitter.design, fitter.params) is not None) == by_formula
    found = fitter.held_out(EachRow(len(y)))
    fitted = fitter.held_out(list(EachRow(len(y))))
    np.testing.assert_allclose(found.predictions.decision, fitted.predictions.decision, atol=1e-8)
    for field in ("rows", "sizes", "actual", "predicted"):
        np.testing.assert_array_equal(getattr(found.predictions, field), getattr(fitted.predictions, field))
    assert found.facts == fitted.facts


def test_the_formula_agrees_with_scikit_learn():
    X, y = table(150, 8, seed=1)
    peer = RidgeClassifierCV(alphas=[2.0], store_cv_results=True).fit(X, y)
    fitter = Fitter(as_dataset(X, y), "ridge", {"alpha": 2.0}, scale="fixed")
    decisions = fitter.held_out(EachRow(150)).predictions.decision
    np.testing.assert_allclose((np.where(y, 1, -1) - decisions) ** 2, peer.cv_results_.ravel(), atol=1e-9)
