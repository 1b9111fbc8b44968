"""A table gives the same figures with and without its zeros."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import margincv
from margincv.core.errors import InputError
from margincv.data.dataset import Dataset
from margincv.data.features import as_features
from margincv.fitting.fitter import Fitter
from margincv.resampling.splits import WHOLE, Split, cut_folds
from margincv.runtime import cache

LEARNERS = ["logistic", "ridge", "linear_svm", "naive_bayes"]
DESIGN = "margincv.learners.preprocessing.design"


def dataset(X, y):
    return Dataset(as_features(X), np.where(y, 1.0, -1.0), (0, 1))


def coded_table(rows, levels, seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(levels, size=rows)
    X = pd.DataFrame({"a": rng.normal(size=rows), "zip": [f"z{code}" for code in codes]})
    return X, X.a.to_numpy() + rng.normal(size=levels)[codes] + rng.logistic(size=rows) > 0


def awkward_table(seed):
    """Missing values, a constant, a column far from 0, and one that is so only without its first row."""
    X, y = coded_table(300, 120, seed)
    rng = np.random.default_rng(seed)
    X = X.assign(far=1e5 + rng.normal(size=300), constant=3.0, kind=rng.choice(["u", "v", None], 300))
    X["stray"] = np.where(np.arange(300) % 10 == 0, 0, 1e4 + rng.normal(size=300))
    X.loc[seed::7, ["a", "far"]] = np.nan
    return X, y


@pytest.fixture
def both_forms(monkeypatch):
    def run(data, learner, read, scale="fold"):
        found = []
        monkeypatch.setattr(f"{DESIGN}._SPARSE_WIDTH", 0)
        for cells in (0, np.inf):
            cache.clear()
            monkeypatch.setattr(f"{DESIGN}._SPARSE_CELLS", cells)
            fitter = Fitter(data, learner, scale=scale)
            found.append(read(fitter))
            assert ("frame" in vars(fitter.design)) == bool(cells)
        return found

    return run


@pytest.mark.parametrize("scale", ["fold", "fixed"])
@pytest.mark.parametrize("learner", [*LEARNERS, "iterated ridge"])
def test_sparse_and_dense_forms_agree(learner, scale, both_forms, monkeypatch):
    if learner == "iterated ridge":
        monkeypatch.setattr("margincv.learners.linear.sparsity._RIDGE_DIRECT_WIDTH", 0)
    rng = np.random.default_rng(0)
    folds = [Split(test) for test in (*cut_folds(rng.permutation(300), 3), np.arange(0, 300, 10))]
    bootstrap = Split(np.arange(40), rng.integers(40, 300, size=300))
    singles = [Split(np.array([row])) for row in range(4)]
    points = as_features(awkward_table(1)[0].assign(stray=np.nan))

    def read(fitter):
        tests = [fitter.held_out(splits) for splits in (folds, [bootstrap], singles)]
        assert all(facts.converged for test in tests for facts in test.facts)
        new = fitter.outputs(WHOLE, points)
        return np.concatenate([*(test.predictions.decision for test in tests), new.decision, new.score])

    without_zeros, dense = both_forms(dataset(*awkward_table(0)), learner.split()[-1], read, scale)
    np.testing.assert_allclose(without_zeros, dense, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("learner", LEARNERS)
def test_columns_of_mostly_zeros_agree(learner, both_forms):
    rng = np.random.default_rng(2)
    X = sparse.random_array((1200, 110), density=0.04, format="csr", rng=rng)
    data = dataset(X, X @ rng.normal(size=110) + rng.logistic(size=1200) > 0)
    without_zeros, dense = both_forms(data, learner, lambda fitter: fitter.final_fit().margins)
    np.testing.assert_allclose(without_zeros, dense, atol=1e-5)


@pytest.mark.parametrize("shape", [(150, 400), (400, 150)])
def test_the_svm_agrees_where_most_rows_lie_near_its_margin(shape, both_forms, monkeypatch):
    monkeypatch.setattr("margincv.learners.linear.sparsity._MOST_FACTORISED", 0)
    rng = np.random.default_rng(5)
    X = sparse.random_array(shape, density=0.05, format="csr", rng=rng)
    data = dataset(X, X @ rng.normal(size=shape[1]) + rng.logistic(size=shape[0]) > 0)
    folds = [Split(test) for test in cut_folds(np.arange(shape[0]), 3)]
    without_zeros, dense = both_forms(data, "linear_svm", lambda fitter: fitter.held_out(folds))
    assert all(facts.converged for facts in without_zeros.facts)
    np.testing.assert_allclose(without_zeros.predictions.decision, dense.predictions.decision, atol=1e-3)


def test_more_levels_than_a_dense_table_may_have():
    X, y = coded_table(24_000, 15_000, 3)
    data = dataset(X, y)
    fitter = Fitter(data, "logistic")
    assert fitter.design.width > 10_000
    model = pickle.loads(pickle.dumps(fitter.model(WHOLE)))
    levels = sparse.csr_array((np.ones(len(X)), (np.arange(len(X)), pd.factorize(X.zip)[0])))
    coded = sparse.hstack([((X.a - X.a.mean()) / X.a.std(ddof=0)).to_numpy()[:, None], levels], format="csr")
    expected = LogisticRegression(solver="newton-cg", tol=1e-10).fit(coded, y).decision_function(coded)
    np.testing.assert_allclose(model.outputs(data.features).decision, expected, atol=1e-4)
    assert fitter.seconds(10) < Fitter(data, "linear_svm", {"hard_margin": True}).seconds(10) / 1000
    with pytest.raises(InputError, match="'zip'"):
        margincv.evaluate(X, y, learner="linear_svm", params={"hard_margin": True}, checks=False)


def test_a_sparse_matrix_is_not_made_dense():
    rng = np.random.default_rng(4)
    X = sparse.random_array((600, 110), density=0.05, format="csr", rng=rng)
    y = X @ rng.normal(size=110) + rng.logistic(size=600) > 0
    X.data[::50] = np.nan
    padded = sparse.hstack([X, sparse.csr_array((600, 20_000))], format="csr")
    options = {"m": 3, "methods": ["headline"], "checks": False}
    wide, dense = (margincv.evaluate(table, y, **options) for table in (padded, X.toarray()))
    np.testing.assert_allclose(wide.predictions.decision, dense.predictions.decision, atol=1e-4)
    with pytest.raises(InputError, match="20,110 columns"):
        margincv.evaluate(padded, y, learner="knn", **options)
    padded.data[padded.indptr[7]] = np.inf
    with pytest.raises(InputError, match=f"'x{padded.indices[padded.indptr[7]] + 1}' holds inf in row 8"):
        margincv.evaluate(padded, y, **options)
