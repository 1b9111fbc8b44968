"""From 10,000 independent units, the headline makes one pass of folds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import margincv
from margincv.data.preparing.given import as_dataset
from margincv.estimates.headline import error_interval
from margincv.estimates.proportions import wilson
from margincv.resampling.schemes import REPEATED_CV
from margincv.runtime import cache

N = 10_000
X = np.random.default_rng(0).normal(size=(N, 2))
Y = X[:, 0] + np.random.default_rng(1).normal(size=N) > 0
FOLDS = np.arange(N)[None] // 1000


@pytest.mark.parametrize(
    ("rows", "groups", "fits"),
    [
        (N - 1, None, 30),
        (N, None, 10),
        (2 * N, np.arange(2 * N) // 2, 10),
        (2 * N, np.arange(2 * N) // 100, 30),
        (2 * N, np.minimum(np.arange(2 * N), N + 5), 30),
    ],
)
def test_only_many_independent_units_lose_their_repeats(rows, groups, fits):
    data = replace(as_dataset(np.arange(rows)[:, None], np.arange(rows) % 2), groups=groups)
    assert len(REPEATED_CV.resample(data, 0)) == REPEATED_CV.fits(data) == fits


def test_the_default_folds_serve_the_headline_which_no_setting_of_theirs_moves():
    fitted = []

    class Counted(GaussianNB):
        def fit(self, X, y):
            fitted.append(len(y))
            return super().fit(X, y)

    shared = margincv.evaluate(X, Y, Counted(), checks=False)
    assert sorted(fitted) == [6667, *[9000] * 10, N]
    assert shared.estimates["cv"].value == pytest.approx(shared.headline.value)
    for options in ({"m": 2}, {"stratify": True}):
        other = margincv.evaluate(X, Y, GaussianNB(), checks=False, **options)
        assert other.headline == shared.headline
        assert other.predictions.equals(shared.predictions)


@pytest.mark.parametrize("learner", ["tree", "knn", GaussianNB()])
def test_sharing_fits_changes_no_figure(learner):
    shared = margincv.evaluate(X, Y, learner, checks=False)
    cache.clear()
    apart = margincv.evaluate(X, Y, learner, m=2, checks=False)
    assert apart.predictions.equals(shared.predictions)
    assert apart.guarantee == shared.guarantee


def test_even_folds_get_wilsons_interval_on_two_thirds_of_the_rows():
    interval = error_interval(np.arange(N)[None] % 10 == 0, FOLDS, None, 0.05)
    assert interval.high == pytest.approx(wilson(0.1, 2 * N / 3, 0.05).high)
    assert interval.low == pytest.approx(wilson(0.1 - 6 / N, 2 * N / 3, 0.05).low)


def test_models_that_differ_widen_the_interval_to_hold_them():
    losses = np.arange(N)[None] % 1000 < np.where(FOLDS % 2, 300, 100)
    interval = error_interval(losses, FOLDS, None, 0.05)
    assert interval.low < 0.1 < 0.3 < interval.high


def test_compare_and_sweep_agree_with_evaluate():
    headline = margincv.evaluate(X, Y, GaussianNB(), checks=False).headline
    ranking = margincv.compare(X, Y, {"own": GaussianNB(), "other": "naive_bayes"}, checks=False).ranking
    assert [standing.headline for standing in ranking if standing.label == "own"] == [headline]
    swept = margincv.sweep(
        X, Y, learner=GaussianNB(), values=[2, 10], seeds=1, methods=["headline", "cv"], checks=False
    )
    assert swept.values["estimate", "headline"].ravel().tolist() == [headline.value] * 2
