"""`evaluate` on a user's forest, against scikit-learn's 3 × 10 folds. Wall times: run it on a quiet machine."""

import argparse
from collections.abc import Callable
from functools import partial
from time import perf_counter

from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedKFold, cross_validate

import margincv
from margincv.checks.choice import choose_validation
from margincv.core.settings import Settings
from margincv.data.preparing.given import as_dataset
from margincv.fitting.fitter import Fitter
from margincv.runtime.cores import cores
from margincv.studies.evaluate.assessment import Assessment

FOLDS = RepeatedKFold(n_splits=10, n_repeats=3, random_state=0)


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_500, 4_000, 12_000])
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, cores()], help="the best of these is the rival")
    options = parser.parse_args()
    forest = RandomForestClassifier(options.trees, random_state=0)
    print("Both sides start their workers during the first row.\n")
    print("| Rows | Fits | `evaluate` | `cross_validate` | Speed of a fit | Speed in all |\n|---|---|---|---|---|---|")
    for rows in options.rows:
        X, y = make_classification(rows, 10, n_informative=5, random_state=0)
        ours = seconds(partial(margincv.evaluate, X, y, forest))
        theirs = min(seconds(partial(cross_validate, forest, X, y, cv=FOLDS, n_jobs=jobs)) for jobs in options.jobs)
        data = as_dataset(X, y)
        fits = Assessment(choose_validation(data, Settings()), Settings(), Fitter(data, forest)).count_fits()
        ratio = theirs / ours
        each = ratio * fits / FOLDS.get_n_splits()
        print(f"| {rows:,} | {fits} | {ours:.1f} s | {theirs:.1f} s | {each:.2f}× | {ratio:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
