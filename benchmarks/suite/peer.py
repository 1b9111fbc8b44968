"""scikit-learn making the same fits and scores, at its default tolerances. As a script, it stands for the command.

Imports wait until they are needed, so that the script pays only for what it uses.
"""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

_MODELS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "logistic": ("linear_model", "LogisticRegression", {}),
    "ridge": ("linear_model", "RidgeClassifier", {}),
    "linear_svm": ("svm", "LinearSVC", {}),
    "naive_bayes": ("naive_bayes", "GaussianNB", {}),
    "rbf_svm": ("svm", "SVC", {"gamma": "auto"}),
    "knn": ("neighbors", "KNeighborsClassifier", {}),
    "tree": ("tree", "DecisionTreeClassifier", {}),
    "adaboost": ("ensemble", "AdaBoostClassifier", {}),
    "random_forest": ("ensemble", "RandomForestClassifier", {}),
    "gradient_boosting": ("ensemble", "HistGradientBoostingClassifier", {"early_stopping": False}),
}
_NEED_NO_SCALER = ("tree", "adaboost", "random_forest", "gradient_boosting")


class PeerFit(NamedTuple):
    """No `train` means every row outside `test`. The paper's fits score the `whole` table, for their margins."""

    test: np.ndarray
    train: np.ndarray | None = None
    whole: bool = True


def build(learner: str, scale: str, X: Any) -> Any:
    """The model with no more preprocessing than it needs."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    module, name, options = _MODELS[learner]
    model = getattr(import_module(f"sklearn.{module}"), name)(**options)
    steps = [StandardScaler()] if scale == "fold" and learner not in _NEED_NO_SCALER else []
    if isinstance(X, pd.DataFrame):
        from sklearn.compose import make_column_transformer
        from sklearn.impute import SimpleImputer

        numbers = (make_pipeline(SimpleImputer(), *steps), list(X.select_dtypes("number")))
        steps = [
            make_column_transformer(numbers, remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False))
        ]
    return make_pipeline(*steps, model) if steps else model


def fit_all(
    model: Any, X: Any, y: np.ndarray, fits: Sequence[PeerFit], clock: Callable[[], float] = perf_counter
) -> float:
    """Returns the time taken."""
    start, rows = clock(), X.iloc if isinstance(X, pd.DataFrame) else X
    for test, train, whole in fits:
        train = np.delete(np.arange(len(y)), test) if train is None else train
        model.fit(rows[train], y[train])
        (getattr(model, "decision_function", None) or model.predict_proba)(X if whole else rows[test])
    return clock() - start


def fit_in_two(model: Any, X: Any, y: np.ndarray, fits: Sequence[PeerFit]) -> float:
    """Returns the slower worker's own time. One task each is joblib's cheapest way."""
    from joblib import Parallel, delayed

    return max(Parallel(n_jobs=2)(delayed(fit_all)(model, X, y, fits[half::2]) for half in range(2)))


def paper_fits(n: int, *fold_counts: int) -> list[PeerFit]:
    """The folds for each m, and one final fit for them all."""
    order = np.random.default_rng(0).permutation(n)
    return [*(PeerFit(fold) for m in fold_counts for fold in np.array_split(order, m)), PeerFit(order[:0])]


def main(path: str, learner: str, jobs: str) -> None:
    X = pd.read_csv(path)
    y = X.pop("label").to_numpy()
    X = X.to_numpy() if (X.dtypes == "float64").all() else X
    (fit_all if jobs == "1" else fit_in_two)(build(learner, "fold", X), X, y, paper_fits(len(y), 10))


if __name__ == "__main__":
    main(*sys.argv[1:])
