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
from streamlit.testing.v1 import AppTest

from margincv.paths import APP_ROOT
from tests.browser.driver import dashboard, free_port, launch, new_page, serving, slider

# It draws ten-bar charts or, to show what the drawing alone costs, a page's own figures ready made.
BARE_PAGE = """
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

@st.cache_resource
def ready_made(name):
    from plotly.io import from_json
    return [from_json(spec) for spec in (Path(__file__).parent / name).read_text().splitlines()]

m = st.sidebar.select_slider("Folds (m)", range(2, 21), 10)
if "figures" in st.query_params:
    figures = [figure.update_layout(meta=m) for figure in ready_made(st.query_params["figures"])]
else:
    count = int(st.query_params["charts"])
    figures = [go.Figure(go.Bar(y=[(m * row + k) % 7 for row in range(10)])) for k in range(count)]
for k, figure in enumerate(figures):
    st.plotly_chart(figure, key=f"chart{k}")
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

OTHER_DATA = ("Sonar", "Breast", "Ionosphere", "House")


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


def own_figures(name, data):
    app = AppTest.from_string(f"from dashboard.frame import show_page; show_page({name!r})", default_timeout=120)
    app.query_params["data"] = data
    return [chart.proto.spec for chart in app.run().get("plotly_chart")]


def floors(browser, bare, folder, name, data):
    """The bare page's time with as many charts as this page, and with its very figures."""
    figures, times = own_figures(name, data), []
    (folder / f"{name}-{data}").write_text("\n".join(figures))
    for query in (f"charts={len(figures)}", f"figures={name}-{data}"):
        page = open_page(browser, f"{bare}/?{query}")
        times.append(median(slide(page, "Folds (m)", 7)))
        page.context.close()
    return np.array(times)


def compare_page(page, steps):
    times = {"changing m": slide(page, "Folds (m)", steps)}
    times["returning to an m seen before"] = slide(page, "Folds (m)", steps, "ArrowRight")
    times["changing a linear learner"] = [pick(page, "Learner", option) for option in ("Ridge", "Linear SVM", "Naive")]
    page.get_by_text("Margin and risk").click()
    page.wait_for_timeout(1500)
    for label in ("Margin (γ)", "Tolerance (η)", "Risk (δ)"):
        times[f"moving {label[-2]}"] = slide(page, label, steps)
    return times


def changing_folds(page, steps):
    return {"changing m": slide(page, "Folds (m)", steps)}


def changing_data(page, steps):
    return {"changing the data set": [pick(page, "Data", title) for title in OTHER_DATA[:steps]]}


VISITS = [
    *(("compare", data, compare_page) for data in ("sonar", "breast_cancer", "german_credit", "digits")),
    ("compare", "penguins", changing_data),
    ("tradeoffs", "penguins", changing_data),
    ("bounds", "sonar", changing_folds),
    ("learners", "penguins", changing_data),
    ("trials", "penguins", changing_folds),
    ("data", "penguins", changing_data),
]


def measure(browser, ours, bare, folder, steps):
    """For each action and visit, its median time over each of the two floors."""
    rows = {}
    for name, data, use in VISITS:
        page = open_page(browser, f"{ours}/{name.removeprefix('compare')}?data={data}&seed={len(rows) + 1}")
        times = use(page, steps)
        page.context.close()
        floor = floors(browser, bare, folder, name, data)
        for action, elapsed in times.items():
            rows.setdefault(f"{name.capitalize()}: {action}", []).append(median(elapsed) / floor)
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4, help="moves of each slider")
    parser.add_argument("--starts", type=int, default=3, help="cold starts of each server")
    args = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, starts = launch(playwright), []
        for _ in range(args.starts):
            elapsed, charts = first_chart(browser, dashboard())
            starts.append(elapsed / first_chart(browser, bare_server(Path(folder)), f"?charts={charts}")[0])
        with dashboard() as (ours, _), bare_server(Path(folder)) as (bare, _):
            rows = measure(browser, ours, bare, Path(folder), args.steps)
    print("| Action | Over a page of as many bar charts | Over a page of the same figures |\n|---|---|---|")
    print(f"| Process start to first chart | {median(starts):.2f}× | |")
    for action, ratios in rows.items():
        print(f"| {action} | {' | '.join(f'{ratio:.2f}×' for ratio in np.median(ratios, axis=0))} |")


if __name__ == "__main__":
    main()
