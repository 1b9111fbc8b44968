import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import margincv
from margincv.data.preparing.given import as_dataset
from margincv.learners.catalog import choose_learner
from margincv.learners.classes import Votes
from margincv.learners.trees.binned import MAX_BINS, cut_into_bins
from margincv.learners.trees.nodes import LEFT
from margincv.learners.trees.ranks import TrainingSet
from margincv.resampling.splits import Split
from margincv.runtime import progress

TREE_LEARNERS = ["tree", "adaboost", "random_forest", "gradient_boosting"]


@pytest.mark.parametrize("params", [{"max_depth": 2}, {"min_samples_leaf": 25}])
def test_a_tree_is_scikit_learns_where_no_cuts_tie(params, mixed, splits, prepared, fit):
    for split in splits(len(mixed)):
        X, y, table = prepared(mixed, split, "fixed")
        peer = DecisionTreeClassifier(**params, random_state=0).fit(X, y)
        models = fit(mixed, "tree", params, split)
        np.testing.assert_allclose(models.predict_table().score[0], 2 * peer.predict_proba(table)[:, 1] - 1, atol=1e-12)
        assert models.facts[0].leaves == peer.get_n_leaves()


def test_a_full_tree_separates_thousands_of_rows_and_adjacent_floats(fit):
    rng = np.random.default_rng(0)
    data = as_dataset(1 + rng.permutation(9000)[:, None] * np.finfo(float).eps, rng.integers(2, size=9000))
    models, runs = fit(data, "tree"), data.y[data.features.numbers[:, 0].argsort()]
    assert np.array_equal(models.predict_table().score[0], data.y)
    assert models.facts[0].leaves == 1 + np.count_nonzero(np.diff(runs))


def test_a_tree_cuts_even_where_no_cut_gains(fit):
    data = as_dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert np.array_equal(fit(data, "tree").predict_table().score[0], data.y)


@pytest.mark.parametrize("rate", [1.0, 0.3])
def test_adaboost_is_scikit_learns_halved(rate, mixed, splits, prepared, fit):
    for split in splits(len(mixed)):
        X, y, _ = prepared(mixed, split, "fixed")
        peer = AdaBoostClassifier(n_estimators=15, learning_rate=rate, random_state=0).fit(X, y)
        scores = fit(mixed, "adaboost", {"n_estimators": 15, "learning_rate": rate}, split).predict_table().score[0]
        np.testing.assert_allclose(scores[split.training_rows(len(mixed))], peer.decision_function(X) / 2, atol=1e-9)


@pytest.mark.parametrize("params", [{}, {"max_leaf_nodes": 4, "learning_rate": 0.3, "min_samples_leaf": 10}])
def test_gradient_boosting_is_scikit_learns_up_to_its_normalisation(params, fit):
    """Two cuts can gain exactly the same, and then either is right; that parts about one problem in six."""
    params, gaps = {"max_iter": 12, **params}, []
    for seed in range(12):
        data = margincv.load("gaussians", n=240, seed=seed, params={"dimensions": 4, "separation": 1})
        X, scores = data.features.numbers, fit(data, "gradient_boosting", params).predict_table().score[0]
        expected = HistGradientBoostingClassifier(**params).fit(X, data.y).decision_function(X)
        gaps.append(np.abs(scores * np.abs(expected).max() / np.abs(scores).max() - expected).max())
    assert np.median(gaps) < 1e-6


def test_bins_hold_about_equal_numbers_of_rows():
    ranks = np.array([np.arange(5100)[::-1], np.arange(5100) % 7 * 3], np.int32)
    bins, edges, starts = cut_into_bins(ranks, 5100)
    assert np.bincount(bins[:, 0]).tolist() == [20] * MAX_BINS
    assert starts.tolist() == [0, MAX_BINS, MAX_BINS + 7]
    assert edges[:, 1].tolist() == [[39, 40], [3, 6]]


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("tree", DecisionTreeClassifier(random_state=0)),
        ("random_forest", RandomForestClassifier(30, random_state=0)),
        ("gradient_boosting", HistGradientBoostingClassifier(max_iter=30)),
    ],
)
def test_true_error_is_within_a_point_of_scikit_learns(name, peer, fit):
    params = {"random_forest": {"n_estimators": 30}, "gradient_boosting": {"max_iter": 30}}.get(name)
    fresh, gaps = margincv.load("gaussians", n=5000, seed=99, params={"dimensions": 5}), []
    for seed in range(6):
        data = margincv.load("gaussians", n=600, seed=seed, params={"dimensions": 5})
        ours = np.mean((fit(data, name, params, seed=seed).predict(0, fresh.features).score >= 0) != (fresh.y > 0))
        gaps.append(ours - 1 + peer.fit(data.features.numbers, data.y).score(fresh.features.numbers, fresh.y))
    assert abs(np.mean(gaps)) < 0.01


def depth(nodes, node=0):
    left = nodes[node, LEFT]
    return 1 + max(depth(nodes, left), depth(nodes, left + 1)) if left else 0


@pytest.mark.parametrize("name", TREE_LEARNERS)
def test_the_model_lies_in_its_declared_class(name, mixed, monkeypatch, fit):
    params = {"max_leaf_nodes": 5, "min_samples_leaf": 2} if name == "gradient_boosting" else {"max_depth": 3}
    votes, vote = [], TrainingSet.vote
    monkeypatch.setattr(TrainingSet, "vote", lambda self, *parts: votes.append(parts) or vote(self, *parts))
    facts = fit(mixed, name, params, Split(np.arange(20))).facts[0]
    (((trees, total, _), _),) = votes
    learner, params = choose_learner(name, params)
    declared = learner.function_class(params)
    base = declared.base if isinstance(declared, Votes) else declared
    leaves = max(np.count_nonzero(tree.nodes[:, LEFT] == 0) for tree in trees)
    assert isinstance(declared, Votes) or len(trees) == 1
    assert sum(np.abs(tree.values).max() for tree in trees) <= total * (1 + 1e-12)
    assert facts.leaves == leaves
    assert base.max_leaves == leaves if base.max_leaves else base.max_depth == max(depth(t.nodes) for t in trees)


@pytest.mark.parametrize("name", TREE_LEARNERS)
def test_training_rows_score_exactly_as_they_would_if_new(name, mixed, fit):
    resample = np.random.default_rng(0).integers(20, len(mixed), size=len(mixed))
    for split in (Split(np.arange(20)), Split(np.arange(20), resample)):
        models = fit(mixed, name, {}, split)
        assert np.array_equal(models.predict_table().decision[0], models.predict(0, mixed.features).decision)


@pytest.mark.parametrize("name", TREE_LEARNERS[1:])
def test_a_long_fit_can_be_stopped_between_trees(name, mixed, fit):
    def stop_half_way(share):
        if share >= 0.5:
            raise InterruptedError

    with progress.watch(stop_half_way), pytest.raises(InterruptedError):
        fit(mixed, name)
