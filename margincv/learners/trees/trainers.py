"""How each tree learner is fitted."""

import numpy as np

from margincv.learners.separate import Fit, SeparateTrainer
from margincv.scores import FitFacts
from margincv.splits import Split


class TreeTrainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.tree import DecisionTreeClassifier

        X, y, apply = self.prepare(split)
        model = DecisionTreeClassifier(**self.params, random_state=self.seed).fit(X, y)
        facts = FitFacts(leaves=int(model.get_n_leaves()))
        return Fit(lambda rows: 2 * model.predict_proba(apply(rows))[:, 1] - 1, facts)


class ForestTrainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.ensemble import RandomForestClassifier

        X, y, apply = self.prepare(split)
        model = RandomForestClassifier(**self.params, random_state=self.seed).fit(X, y)
        facts = FitFacts(leaves=max(int(tree.get_n_leaves()) for tree in model))
        return Fit(lambda rows: 2 * model.predict_proba(apply(rows))[:, 1] - 1, facts)


class AdaBoostTrainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.ensemble import AdaBoostClassifier
        from sklearn.tree import DecisionTreeClassifier

        X, y, apply = self.prepare(split)
        params = dict(self.params)
        base = DecisionTreeClassifier(max_depth=params.pop("max_depth"))
        model = AdaBoostClassifier(base, **params, random_state=self.seed).fit(X, y)
        facts = FitFacts(leaves=max(int(tree.get_n_leaves()) for tree in model))
        return Fit(lambda rows: np.clip(model.decision_function(apply(rows)) / 2, -1, 1), facts)


class BoostingTrainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.ensemble import HistGradientBoostingClassifier

        X, y, apply = self.prepare(split)
        model = HistGradientBoostingClassifier(**self.params, early_stopping=False, random_state=self.seed).fit(X, y)
        leaves = [tree.nodes["value"][tree.nodes["is_leaf"] == 1] for (tree,) in model._predictors]
        total = abs(model._baseline_prediction.item()) + sum(np.abs(values).max() for values in leaves) or 1.0
        facts = FitFacts(leaves=max(map(len, leaves)))
        return Fit(lambda rows: np.clip(model.decision_function(apply(rows)) / total, -1, 1), facts)
