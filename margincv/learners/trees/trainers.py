"""How each tree learner is fitted. Each follows the scikit-learn classifier that its docstring names."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from math import isqrt, log

import numpy as np

from margincv.core.arrays import Floats
from margincv.learners.separate import Fit, SeparateTrainer
from margincv.learners.trees import binned, exact
from margincv.learners.trees.nodes import Tree
from margincv.learners.trees.ranks import Ensemble, RankedTable, TrainingSet
from margincv.resampling.splits import Split
from margincv.runtime import progress
from margincv.runtime.streams import stream


class _RankTrainer(SeparateTrainer):
    # The size of a unanimous vote's decision value; None where that value is the trees' plain sum.
    decision_limit: float | None = 1

    def __post_init__(self) -> None:
        self._table = RankedTable(self.design.matrix)
        trees: int = self.params.get("n_estimators", 1)
        self._seeds: list[int] = stream(self.seed, "trees").integers(2**63, size=trees).tolist()
        self.threaded = self.design.matrix.size > 2000

    def fit_one(self, split: Split) -> Fit:
        y = self.design.data.y
        training = TrainingSet(self._table, y, split.training_rows(len(y)))
        return training.vote(self._trees(training), self.decision_limit)

    @abstractmethod
    def _trees(self, training: TrainingSet) -> Ensemble: ...

    def _grow(self, training: TrainingSet, weights: Floats, max_features: int, seed: int) -> tuple[Tree, Floats]:
        depth = self.params["max_depth"] or len(weights)
        min_rows = self.params.get("min_samples_leaf", 1)
        nodes, values, reached = exact.grow(
            training.ranks, training.span, training.y, weights, depth, min_rows, max_features, seed
        )
        # Copied, to let go of the room that a larger tree would have needed.
        return Tree(nodes.copy(), values.copy()), reached


class TreeTrainer(_RankTrainer):
    """DecisionTreeClassifier. The score is the mean label in the leaf."""

    def _trees(self, training: TrainingSet) -> Ensemble:
        tree, reached = self._grow(training, np.ones(len(training.y)), len(training.ranks), self._seeds[0])
        return Ensemble([tree], 1, reached)


class ForestTrainer(_RankTrainer):
    """RandomForestClassifier. A tree with values in [−1, 1] is itself a mean of ±1 trees of the same shape."""

    def _trees(self, training: TrainingSet) -> Ensemble:
        rng = stream(self.seed, "bagging")
        rows = len(training.y)
        max_features = isqrt(len(training.ranks))
        trees = []
        for seed in _reported(self._seeds):
            weights = np.bincount(rng.integers(rows, size=rows), minlength=rows).astype(np.float64)
            trees.append(self._grow(training, weights, max_features, seed)[0])
        return Ensemble(trees, len(trees))


class AdaBoostTrainer(_RankTrainer):
    """AdaBoostClassifier. The score is Σ αₜ·gₜ / Σ αₜ, with each gₜ a ±1 tree.

    A tree of weighted error ε gets α = rate·log((1 − ε) / ε), and multiplies the weights of its mistakes by exp(α).
    """

    decision_limit = 2

    def _trees(self, training: TrainingSet) -> Ensemble:
        weights = np.ones(len(training.y))
        total = 0.0
        trees: list[Tree] = []
        for seed in _reported(self._seeds):
            weights = np.maximum(weights / weights.sum(), np.finfo(float).eps)
            tree, reached = self._grow(training, weights, len(training.ranks), seed)
            wrong = (reached < 0) == (training.y > 0)
            error = weights @ wrong / weights.sum()
            if error >= 0.5:
                break
            alpha = self.params["learning_rate"] * log((1 - error) / error) if error else 1.0
            trees.append(Tree(tree.nodes, np.where(tree.values < 0, -alpha, alpha)))
            total += alpha
            if not error:
                break
            weights *= 1 + np.expm1(alpha) * wrong
        return Ensemble(trees or [_constant(0.0)], total)


class BoostingTrainer(_RankTrainer):
    """HistGradientBoostingClassifier, without early stopping.

    The log-odds are divided by |F₀| + Σ max|leaf value|, which puts the score in the convex hull of ±1 trees.
    """

    decision_limit = None

    def _trees(self, training: TrainingSet) -> Ensemble:
        y = training.y
        min_rows = self.params["min_samples_leaf"]
        rate = self.params["learning_rate"]
        log_odds = np.full(len(y), 2 * np.arctanh(y.mean()))
        trees = [_constant(log_odds[0])]
        bins, edges, offsets = binned.cut_into_bins(training.ranks, training.span)
        histograms = np.empty((min(self.params["max_leaf_nodes"], len(y) // min_rows), offsets[-1], 4))
        sums = np.tile([0.0, 0.0, 1.0, 0.0], (len(y), 1))
        for _ in _reported(range(self.params["max_iter"] if histograms.size else 0)):
            expected_label = np.tanh(log_odds / 2)
            sums[:, binned.RESIDUAL] = (y - expected_label) / 2
            sums[:, binned.HESSIAN] = (1 - expected_label**2) / 4
            tree = Tree(*binned.grow(bins, training.ranks, edges, offsets, sums, histograms, min_rows, rate, log_odds))
            if len(tree.nodes) == 1:
                break
            trees.append(tree)
        return Ensemble(trees, sum(float(np.abs(tree.values).max()) for tree in trees), log_odds)


def _reported(rounds: Sequence[int]) -> Iterator[int]:
    for done, item in enumerate(rounds):
        progress.report(done / len(rounds))
        yield item


def _constant(value: float) -> Tree:
    return Tree(np.zeros((1, 4), np.int32), np.array([value]))
