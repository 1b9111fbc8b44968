"""From a mixed file to the scorecard and to a rule, through each interface. Prints Markdown.

The rival is the script that a user would otherwise write. It makes ten folds for a scorecard and one fit for a rule,
with no checks, intervals or guarantee. The command and the scripts are timed as whole processes, and the dashboard
from the upload on.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import open_page, upload
from benchmarks.suite.calls import elapsed
from benchmarks.suite.customers import LABEL, write_customers
from tests.browser.driver import dashboard, launch

RIVAL = f"""
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import cross_val_predict, train_test_split
from benchmarks.suite.peer import build

X = pd.read_csv(sys.argv[1]).drop(columns="customer_id")
y = X.pop("{LABEL}") == "yes"
model = build("logistic", "fold", X)
"""
RIVAL_STEPS = {
    "scorecard": "roc_auc_score(y, cross_val_predict(model, X, y, cv=10, method='predict_proba', n_jobs=2)[:, 1])",
    "rule": "X, rest, y, known = train_test_split(X, y, test_size=1 / 3)\n"
    "roc_curve(known, model.fit(X, y).predict_proba(rest)[:, 1])",
}
CALLS = {"scorecard": "evaluate(data)", "rule": "decide(data, sensitivity=0.9)"}
COMMANDS = {"scorecard": ["evaluate"], "rule": ["decide", "--sensitivity", "0.9"]}
PAGES = {"scorecard": "scorecard", "rule": "cutoff"}
RUNS = 3


def process_seconds(*arguments: object) -> float:
    def run() -> None:
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)

    return median(elapsed(perf_counter, run) for _ in range(RUNS))


def page_seconds(browser: object, name: str, file: Path) -> Iterator[float]:
    for _ in range(RUNS):
        # A new server each time, since it remembers fits.
        with dashboard() as (address, _):
            page = open_page(browser, f"{address}/{name}?data=penguins")
            yield elapsed(perf_counter, upload, page, file)
            page.context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    print("| From the file to | Rival's seconds | Python | Command | Dashboard |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = write_customers(Path(folder, "customers.csv"), rows, np.random.default_rng())
        browser = launch(playwright)
        for goal, call in CALLS.items():
            rival = process_seconds("-c", RIVAL + RIVAL_STEPS[goal], file)
            script = f"import sys, margincv; data = margincv.load(sys.argv[1]); print(margincv.{call})"
            ours = (
                process_seconds("-c", script, file),
                process_seconds("-m", "margincv", *COMMANDS[goal], file),
                median(page_seconds(browser, PAGES[goal], file)),
            )
            print(f"| A {goal} | {rival:.1f} | {' | '.join(f'{rival / own:.1f}×' for own in ours)} |", flush=True)


if __name__ == "__main__":
    main()
