"""Time and memory on sparse tables, against scikit-learn's sparse pipeline. Prints Markdown.

Both make the paper's m + 1 fits and score the whole table, on one thread. A time is CPU time, and memory is the peak
that tracemalloc sees. scikit-learn is timed at its default tolerance, and at one that gives the same decision values
to about three digits or more. Each run draws new tables, unless it is given a seed.
"""

import argparse
import os
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import margincv
from margincv.runtime import cache, threads

# GaussianNB cannot read a sparse matrix, so naive Bayes has no peer.
PEERS = {"logistic": LogisticRegression, "ridge": RidgeClassifier, "linear_svm": LinearSVC}
# Rows, numeric columns, and the levels of each category. With no category, 1% of the numbers are not 0.
TABLES = {
    "zip": (20_000, 5, (5000,)),
    "zip-tenth": (20_000, 5, (500,)),
    "shop": (50_000, 10, (3000, 400, 12)),
    "long": (1_000_000, 5, (200,)),
    "matrix": (5000, 5000, ()),
    "tall-matrix": (30_000, 1000, ()),
}
FOLDS = 5
PRECISE = {"tol": 1e-7, "max_iter": 100_000}
FILE_SCRIPT = """
import sys
from sklearn import datasets, linear_model, model_selection, pipeline, preprocessing

model = pipeline.make_pipeline(preprocessing.StandardScaler(with_mean=False), linear_model.LogisticRegression())
folds = model_selection.RepeatedKFold(n_splits=10, n_repeats=3)
model_selection.cross_val_score(model, *datasets.load_svmlight_file(sys.argv[1]), cv=folds)
"""


def draw(rows: int, numeric: int, levels: tuple[int, ...], rng: np.random.Generator) -> tuple[Any, Any]:
    if not levels:
        matrix = sparse.random_array((rows, numeric), density=0.01, format="csr", rng=rng)
        return matrix, matrix @ rng.normal(size=numeric) + rng.logistic(size=rows) > 0
    numbers = rng.normal(size=(rows, numeric)) + rng.normal(size=(rows, 1))
    table = pd.DataFrame(numbers).add_prefix("number")
    log_odds = numbers @ rng.normal(size=numeric) / numeric**0.5
    for place, count in enumerate(levels):
        shares = rng.gamma(2, size=count)
        codes = rng.choice(count, rows, p=shares / shares.sum())
        table[f"category{place}"] = pd.Series(codes).map("level {}".format).astype("category")
        log_odds += rng.normal(size=count)[codes]
    return table, log_odds + rng.logistic(size=rows) > 0


def ours(learner: str, X: Any, y: Any) -> None:
    cache.clear()
    margincv.evaluate(X, y, learner=learner, m=FOLDS, methods="paper", checks=False)


def theirs(learner: str, X: Any, y: Any, **options: Any) -> None:
    if sparse.issparse(X):
        coding = StandardScaler(with_mean=False)
    else:
        coding = make_column_transformer(
            (StandardScaler(), list(X.select_dtypes("number"))),
            remainder=OneHotEncoder(handle_unknown="ignore"),
            sparse_threshold=1,
        )
    for train in (*(train for train, _ in KFold(FOLDS, shuffle=True).split(y)), slice(None)):
        rows = X[train] if sparse.issparse(X) else X.iloc[train]
        make_pipeline(coding, PEERS[learner](**options)).fit(rows, y[train]).decision_function(X)


def seconds(work: Callable[[], None], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def megabytes(work: Callable[[], None]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def process_cost(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak memory of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=DEVNULL, stderr=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert not status
    return time.perf_counter() - start, usage.ru_maxrss


def print_file(rng: np.random.Generator) -> None:
    with TemporaryDirectory() as folder:
        path = f"{folder}/matrix.svm"
        dump_svmlight_file(*draw(*TABLES["matrix"], rng), path, zero_based=False)
        own_time, own_memory = process_cost("-m", "margincv", "evaluate", path)
        peer_time, peer_memory = process_cost("-c", FILE_SCRIPT, path)
    print(
        f"As a LIBSVM file, `matrix` takes the command {own_time:.1f} seconds at its defaults. Against a script of "
        f"3 × 10 folds, that is {peer_time / own_time:.1f}× the speed, with {own_memory / peer_memory:.1f}× the "
        "memory.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--learners", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    warnings.simplefilter("ignore")
    # First, while this process is small: a child's peak memory starts from its parent's.
    if "matrix" in options.tables:
        print_file(rng)
    print("| Table | Learner | Seconds | Speed | Speed at equal precision | MB | Memory |")
    print("|---|---|---|---|---|---|---|")
    for name in options.tables:
        X, y = draw(*TABLES[name], rng)
        for learner in options.learners:
            works = [partial(side, learner, X, y) for side in (ours, theirs)]
            # The first call pays for the imports.
            for side in (ours, theirs):
                side(learner, *draw(3000, 2, (600,), rng))
            own_time, peer_time = (seconds(work, options.repeats) for work in works)
            precise_time = seconds(partial(theirs, learner, X, y, **PRECISE), 1)
            own_memory, peer_memory = map(megabytes, works)
            print(
                f"| {name} | `{learner}` | {own_time:.2f} | {peer_time / own_time:.1f}× "
                f"| {precise_time / own_time:.1f}× | {own_memory:.0f} | {own_memory / peer_memory:.1f}× |",
                flush=True,
            )


if __name__ == "__main__":
    with threads.threads(1):
        main()
