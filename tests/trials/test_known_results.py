"""Results that are known in advance must come out of the trials."""

import numpy as np
import pytest
from scipy.stats import binomtest, norm

import margincv


def within(figure, expected, errors=3.5):
    return abs(figure.value - expected) <= errors * figure.standard_error


@pytest.fixture(scope="module")
def ridge():
    data = margincv.load("gaussians", n=60, params={"dimensions": 10, "separation": 2})
    return margincv.trial(
        data, learner="ridge", m=(2, 6), trials=800, methods=["resubstitution", "holdout", "holdout_exact", "test_set"]
    )


@pytest.fixture(scope="module")
def nearest_neighbour():
    methods = ["resubstitution", "bootstrap_632", "bootstrap_632plus"]
    data = margincv.load("pure_noise", n=60, params={"dimensions": 2})
    return margincv.trial(
        data, learner="knn", params={"n_neighbors": 1}, m=2, trials=60, methods=methods, truth_rows=2000
    )


@pytest.mark.parametrize("m", [2, 6])
def test_holdout_is_unbiased_for_its_model_with_binomial_spread(ridge, m):
    score, truths = ridge.score("holdout", m), ridge.records("holdout", m)["truth"]
    assert within(score.bias, 0)
    assert within(score.spread, np.sqrt(np.mean(truths * (1 - truths)) / (60 / m)))


def test_the_holdout_model_is_judged_apart_from_the_final_one(ridge):
    extra = ridge.records("holdout", 2)["truth"] - ridge.records("resubstitution")["truth"]
    assert extra.mean() > 10 * extra.std() / np.sqrt(len(extra))


def test_no_model_beats_the_bayes_error(ridge):
    records = ridge.records("resubstitution")
    assert (records["truth"] > norm.cdf(-1) - 4 * records["truth_se"]).all()


@pytest.mark.parametrize("m", [2, 6])
def test_exact_methods_keep_their_level_and_are_seen_to_fail(ridge, m):
    for share in (ridge.score("test_set", m).fails.value, 1 - ridge.score("holdout_exact", m).coverage.value):
        assert share > 0
        assert binomtest(round(share * 800), 800, 0.05, alternative="greater").pvalue > 0.001


def test_one_nearest_neighbour_has_no_training_error(nearest_neighbour):
    score = nearest_neighbour.score("resubstitution")
    assert not nearest_neighbour.records("resubstitution")["value"].any()
    assert score.optimistic.value == 1
    assert within(score.bias, -0.5)


def test_632_flatters_one_nearest_neighbour_on_noise_and_632plus_far_less(nearest_neighbour):
    plain, plus = (nearest_neighbour.score(id).bias for id in ("bootstrap_632", "bootstrap_632plus"))
    assert within(plain, 0.632 * 0.5 - 0.5)
    assert abs(plus.value) < abs(plain.value) / 3


def test_the_noise_of_the_truth_averages_away(nearest_neighbour):
    truth = nearest_neighbour.truth
    assert within(truth, 0.5)
    assert truth.standard_error == pytest.approx(np.sqrt(0.25 / 2000 / 60), rel=0.3)
