"""The dashboard in Chromium, against a bare Streamlit page with as many charts."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.suite.customers import write_customers
from margincv.core.paths import APP_ROOT
from margincv.data.sources.bundled import BUNDLED, load_bundled
from tests.browser.driver import dashboard, free_port, launch, new_page, serving, settle, slider

# It has both kinds of control, since a list takes the browser longer to close than a slider takes to move.
BARE_PAGE = """
import plotly.graph_objects as go
import streamlit as st

choice = st.sidebar.selectbox("Data", ["First", "Second", "Third"])
m = st.sidebar.select_slider("Folds (m)", range(2, 21), 10)
for k in range(int(st.query_params["charts"])):
    bars = go.Bar(y=[(m * row + k) % 7 + ord(choice[0]) for row in range(10)])
    st.plotly_chart(go.Figure(bars), key=f"chart{k}")
"""

# From the visitor's key to the page's last change, once the page has been finished and still for a while.
STOPWATCH = """() => {
    const watch = {start: null, last: null};
    document.addEventListener('keydown', () => { watch.start = performance.now(); }, {capture: true, once: true});
    const main = document.querySelector('[data-testid="stMain"]');
    const observer = new MutationObserver(() => { watch.last = performance.now(); });
    observer.observe(main, {subtree: true, childList: true, attributes: true, characterData: true});
    observer.observe(document.querySelector('[data-test-script-state]'), {attributeFilter: ['data-test-script-state']});
    window.elapsed = () => {
        const idle = document.querySelector('[data-test-script-state="notRunning"]');
        if (!(idle && watch.start && watch.last > watch.start && performance.now() - watch.last > 450)) return false;
        observer.disconnect();
        return watch.last - watch.start;
    };
}"""

OTHER_SETS = [name for name in BUNDLED if name != "breast_cancer" and len(load_bundled(name)) <= 2000]
LINEAR = ("Ridge", "Linear SVM", "Naive")
TITLES = {"compare": "Estimators", "tradeoffs": "Trade-offs", "cutoff": "Cut-off"}
STEPS = 4
BACK = "returning to an m seen before"


def timed(page, target, key):
    target.focus()
    page.evaluate(STOPWATCH)
    page.keyboard.press(key)
    return page.wait_for_function("() => window.elapsed()", polling=100).json_value()


def slide(page, label, steps, key="ArrowLeft"):
    return [timed(page, slider(page, label).last, key) for _ in range(steps)]


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    box.press("ArrowDown")
    page.wait_for_timeout(300)
    return timed(page, box, "Enter")


def open_page(browser, address):
    page, _ = new_page(browser)
    page.goto(address)
    page.wait_for_selector(".main-svg")
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.wait_for_timeout(1500)
    return page


def chart_count(page):
    return page.locator(".js-plotly-plot").count()


def bare_server(folder):
    (folder / "bare.py").write_text(BARE_PAGE)
    shutil.copytree(APP_ROOT / ".streamlit", folder / ".streamlit", dirs_exist_ok=True)
    port = free_port()
    options = ["--server.headless=true", f"--server.port={port}"]
    return serving([sys.executable, "-m", "streamlit", "run", folder / "bare.py", *options], port)


def first_chart(browser, server, query=""):
    page, _ = new_page(browser)
    start = perf_counter()
    with server as (address, _):
        page.goto(f"{address}/{query}")
        page.wait_for_selector(".main-svg")
        elapsed = perf_counter() - start
        page.wait_for_timeout(1500)
        charts = chart_count(page)
        page.context.close()
    return 1000 * elapsed, charts


class Floors:
    """The bare page's median times. They are taken again for each visit, as the machine's speed drifts."""

    def __init__(self, browser, address):
        self.browser, self.address, self.known = browser, address, {}

    def time(self, charts, control):
        if (charts, control) not in self.known:
            page = open_page(self.browser, f"{self.address}/?charts={charts}")
            if control == "slider":
                times = slide(page, "Folds (m)", 7)
            else:
                times = [pick(page, "Data", option) for option in ("Second", "Third", "First", "Second", "Third")]
            self.known[charts, control] = median(times)
            page.context.close()
        return self.known[charts, control]


def moving_folds(page):
    for action, key in (("changing m", "ArrowLeft"), (BACK, "ArrowRight")):
        for _ in range(STEPS):
            yield action, "slider", slide(page, "Folds (m)", 1, key)[0]


def moving_margins(page):
    page.get_by_text("Margin and risk").click()
    page.wait_for_timeout(1500)
    for label in ("Margin (γ)", "Tolerance (η)", "Risk (δ)"):
        for _ in range(STEPS):
            yield "moving γ, η or δ", "slider", slide(page, label, 1)[0]


def changing_learner(page):
    for option in LINEAR:
        yield "changing a linear learner", "list", pick(page, "Learner", option)


def changing_data(page):
    for name in OTHER_SETS:
        yield "changing the data set", "list", pick(page, "Data", BUNDLED[name].title)


def changing_measure(page):
    for option in ("AUC", "Brier score", "Sensitivity", "F1 score", "Log loss"):
        yield "changing the measure", "list", pick(page, "Measure", option)


def moving_target(page):
    for _ in range(STEPS):
        yield "moving the target", "slider", slide(page, "Positives to catch", 1)[0]


def trying_cutoffs(page):
    for _ in range(STEPS):
        yield "trying a cut-off", "slider", slide(page, "Try another cut-off", 1, "ArrowRight")[0]


def changing_aim(page):
    for aim in ("Trust alarms", "Pass on doubts", "Least cost", "Catch positives"):
        yield "changing the aim", "list", timed(page, page.get_by_role("radio", name=aim), "Space")


def upload(page, path):
    """Ends on the page that it began on, with the table's answer."""
    page.locator('[data-testid="stSidebar"] input[type=file]').first.set_input_files(path)
    page.wait_for_url("**data=upload*")
    run = page.get_by_role("button", name="Run", exact=True)
    answer = page.locator(".sentence", has_text="“yes”")
    run.or_(answer).first.wait_for()
    if run.count():
        run.click()
    answer.wait_for()
    settle(page)


# Stands for a file of this many rows.
UPLOADED_ROWS = 100_000
VISITS = [
    *(("compare", data, (moving_folds, changing_learner, moving_margins)) for data in ("sonar", "german_credit")),
    ("compare", "breast_cancer", (moving_folds, changing_learner, moving_margins, changing_data)),
    ("tradeoffs", "breast_cancer", (changing_learner, changing_data)),
    ("bounds", "sonar", (moving_folds,)),
    ("learners", "breast_cancer", (changing_data,)),
    ("trials", "breast_cancer", (moving_folds, changing_learner, changing_data)),
    ("data", "breast_cancer", (changing_data,)),
    *(("scorecard", data, (changing_measure,)) for data in ("german_credit", UPLOADED_ROWS)),
    *(("cutoff", data, (moving_target, trying_cutoffs, changing_aim)) for data in ("spambase", UPLOADED_ROWS)),
]


def measure(browser, ours, bare, pages, file):
    """Each action's times, over the floor for the charts that it left on the page."""
    ratios = {}
    for seed, (name, data, uses) in enumerate(VISITS, 1):
        floors = Floors(browser, bare)
        for place, use in enumerate(uses if name in pages else ()):
            uploads = data == UPLOADED_ROWS
            query = f"data={'penguins' if uploads else data}&seed={10 * seed + place}"
            page = open_page(browser, f"{ours}/{name.removeprefix('compare')}?{query}")
            if uploads:
                upload(page, file)
            moves = [(*move, chart_count(page)) for move in use(page)]
            page.context.close()
            # Work that waits for a click draws no chart.
            for action, control, elapsed, charts in (move for move in moves if move[-1]):
                title = f"{TITLES.get(name, name.capitalize())}: {action}" + f", {UPLOADED_ROWS:,} rows" * uploads
                ratios.setdefault(title, []).append(elapsed / floors.time(charts, control))
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    pages = list(dict.fromkeys(name for name, _, _ in VISITS))
    parser.add_argument("--pages", nargs="*", choices=pages, default=pages)
    parser.add_argument("--starts", type=int, default=5, help="cold starts of each server")
    args = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, starts = launch(playwright), []
        for _ in range(args.starts):
            elapsed, charts = first_chart(browser, dashboard())
            starts.append(elapsed / first_chart(browser, bare_server(Path(folder)), f"?charts={charts}")[0])
        file = write_customers(Path(folder, "customers.csv"), UPLOADED_ROWS, np.random.default_rng())
        with dashboard() as (ours, _), bare_server(Path(folder)) as (bare, _):
            rows = measure(browser, ours, bare, args.pages, file)
    print("| Action | Median | Slowest | Times done |\n|---|---|---|---|")
    for action, ratios in {"Process start to first chart": starts, **rows}.items():
        print(f"| {action} | {median(ratios):.2f}× | {max(ratios):.2f}× | {len(ratios)} |")


if __name__ == "__main__":
    main()
