"""Times the paper's fits against the fastest library for each learner. Prints Markdown.

It needs `pip install ".[benchmark]"`. Every rival is timed with its own threads, and as two single-threaded
processes; the quickest counts. Each run draws new tables, unless it is given a seed.
"""

import argparse
import warnings
from functools import partial
from pkgutil import resolve_name
from statistics import geometric_mean
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.suite import peer
from benchmarks.suite.calls import elapsed, repeated, run_ours
from benchmarks.suite.cases import Shape
from margincv.runtime.cores import cores

FOLDS = 5
_LEAVES = {"n_estimators": 100, "learning_rate": 0.1}
# For each learner, the rivals' names, classes and the options that make them do the same work.
RIVALS: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "logistic": {
        "`newton-cholesky`": ("sklearn.linear_model:LogisticRegression", {"solver": "newton-cholesky"}),
        "intelex": ("sklearnex.linear_model:LogisticRegression", {}),
    },
    "rbf_svm": {"intelex": ("sklearnex.svm:SVC", {"gamma": "auto"})},
    "knn": {"intelex": ("sklearnex.neighbors:KNeighborsClassifier", {})},
    "random_forest": {"intelex": ("sklearnex.ensemble:RandomForestClassifier", {})},
    "gradient_boosting": {
        "LightGBM": ("lightgbm:LGBMClassifier", {**_LEAVES, "verbose": -1}),
        "XGBoost": ("xgboost:XGBClassifier", {**_LEAVES, "max_leaves": 31, "max_depth": 0, "grow_policy": "lossguide"}),
    },
}
SHAPES = {
    "logistic": ((1000, 20), (10_000, 100), (100_000, 30)),
    "rbf_svm": ((1000, 20), (10_000, 20)),
    "knn": ((1000, 20), (30_000, 20), (100_000, 4)),
    "random_forest": ((1000, 20), (10_000, 50), (50_000, 20)),
    "gradient_boosting": ((1000, 20), (10_000, 50), (100_000, 20)),
}
LEFT_OUT_SHAPES = ((300, 8), (150, 600), (3000, 200), (30_000, 15), (500_000, 10))
_SCALED = ("logistic", "rbf_svm", "knn")


def build(learner: str, rival: str, threads: int) -> Any:
    path, options = RIVALS[learner][rival]
    model = resolve_name(path)(**options)
    if not path.startswith("sklearn."):
        model.n_jobs = threads
    return make_pipeline(StandardScaler(), model) if learner in _SCALED else model


def time_rival(learner: str, rival: str, X: np.ndarray, y: np.ndarray) -> float:
    ways = [partial(peer.fit_all, build(learner, rival, cores())), partial(peer.fit_in_two, build(learner, rival, 1))]
    for way in ways:
        way(X[:200], y[:200], peer.paper_fits(200, 3))
    fits = peer.paper_fits(len(y), FOLDS)
    return min(repeated(lambda run, way=way: elapsed(perf_counter, way, X, y, fits)) for way in ways)


def time_ours(learner: str, shape: Shape, X: np.ndarray, y: np.ndarray) -> float:
    run_ours(learner, shape, X[:1500], y[:1500])
    return repeated(lambda run: elapsed(perf_counter, run_ours, learner, shape, X, y))


def print_ridge_left_out(rng: np.random.Generator) -> None:
    print("\n| Ridge leave-one-out, fixed scale | Seconds | Against `RidgeClassifierCV` |\n|---|---|---|")
    rival = RidgeClassifierCV(alphas=[1.0], store_cv_results=True)
    for rows, columns in LEFT_OUT_SHAPES:
        shape = Shape(rows, columns, scale="fixed", work="loo")
        table = shape.draw(rng)
        ours = time_ours("ridge", shape, *table)
        theirs = repeated(lambda run, table=table: elapsed(perf_counter, rival.fit, *table))
        print(f"| {rows:,} × {columns} | {ours:.3g} | {theirs / ours:.1f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", nargs="+", choices=RIVALS, default=list(RIVALS))
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    warnings.simplefilter("ignore")
    print("| Learner | Table | Seconds | Fastest rival | Speed |\n|---|---|---|---|---|")
    ratios = []
    for learner in options.learners:
        for rows, columns in SHAPES[learner]:
            shape = Shape(rows, columns, m=FOLDS)
            X, y = shape.draw(rng)
            ours = time_ours(learner, shape, X, y)
            theirs, rival = min((time_rival(learner, rival, X, y), rival) for rival in RIVALS[learner])
            ratios.append(theirs / ours)
            print(f"| `{learner}` | {rows:,} × {columns} | {ours:.3g} | {rival} | {ratios[-1]:.1f}× |", flush=True)
    print(f"\nThe geometric mean is {geometric_mean(ratios):.1f}×.")
    print_ridge_left_out(rng)


if __name__ == "__main__":
    main()
