"""The dashboard in Chromium, against a bare Streamlit page with as many charts."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright

from margincv.paths import APP_ROOT
from tests.browser.driver import dashboard, free_port, launch, new_page, serving, slider

BARE_PAGE = """
import plotly.graph_objects as go
import streamlit as st

m = st.sidebar.select_slider("Folds (m)", range(2, 21), 10)
for chart in range(int(st.query_params["charts"])):
    st.plotly_chart(go.Figure(go.Bar(y=[(m * row + chart) % 7 for row in range(10)])), key=f"chart{chart}")
"""

# From the visitor's key to the page's last change, once the page has been finished and still for a while.
STOPWATCH = """() => {
    const watch = {start: null, last: null};
    document.addEventListener('keydown', () => { watch.start = performance.now(); }, {capture: true, once: true});
    const main = document.querySelector('[data-testid="stMain"]');
    const observer = new MutationObserver(() => { watch.last = performance.now(); });
    observer.observe(main, {subtree: true, childList: true, attributes: true, characterData: true});
    window.elapsed = () => {
        const idle = document.querySelector('[data-test-script-state="notRunning"]');
        if (!(idle && watch.start && watch.last > watch.start && performance.now() - watch.last > 450)) return false;
        observer.disconnect();
        return watch.last - watch.start;
    };
}"""

DATA_SETS = {"sonar": "Sonar", "breast_cancer": "Breast", "german_credit": "German", "digits": "Digits: odd"}
OTHER_PAGES = ("tradeoffs", "bounds", "trials")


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


def compare_page(browser, address, name, steps):
    """Each action's times on one data set, and the page's number of charts."""
    page = open_page(browser, f"{address}/?data={name}")
    times = {"Changing m": slide(page, "Folds (m)", steps)}
    times["Returning to an m seen before"] = slide(page, "Folds (m)", steps, "ArrowRight")
    times["Changing a linear learner"] = [pick(page, "Learner", option) for option in ("Ridge", "Linear SVM", "Naive")]
    page.get_by_text("Margin and risk").click()
    page.wait_for_timeout(1500)
    for label in ("Margin (γ)", "Tolerance (η)", "Risk (δ)"):
        times[f"Moving {label[-2]}"] = slide(page, label, steps)
    charts = chart_count(page)
    page.context.close()
    return times, charts


def measure(browser, ours, bare, steps):
    def bare_time(charts):
        page = open_page(browser, f"{bare}/?charts={charts}")
        times = slide(page, "Folds (m)", 8)
        page.context.close()
        return median(times)

    rows = {}
    for name in DATA_SETS:
        times, charts = compare_page(browser, ours, name, steps)
        floor = bare_time(charts)
        for action, elapsed in times.items():
            rows.setdefault(f"Compare: {action[0].lower()}{action[1:]}", []).append(median(elapsed) / floor)
    page = open_page(browser, f"{ours}/?data=penguins&seed=1")
    times = [pick(page, "Data", title) for title in DATA_SETS.values()]
    page.context.close()
    rows["Compare: changing the data set"] = [elapsed / floor for elapsed in times]
    for name in OTHER_PAGES:
        page = open_page(browser, f"{ours}/{name}?data=sonar&seed=2")
        elapsed, charts = median(slide(page, "Folds (m)", steps)), chart_count(page)
        page.context.close()
        rows[f"{name.capitalize()}: changing m"] = [elapsed / bare_time(charts)]
    for name in ("learners", "data"):
        page = open_page(browser, f"{ours}/{name}?data=penguins&seed=3")
        times, charts = [pick(page, "Data", title) for title in ("Sonar", "Breast", "Ionosphere")], chart_count(page)
        page.context.close()
        rows[f"{name.capitalize()}: changing the data set"] = [median(times) / bare_time(charts)]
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
            rows = {"Process start to first chart": starts, **measure(browser, ours, bare, args.steps)}
    print("| Action | Time over the bare page's: median | Worst |\n|---|---|---|")
    for action, ratios in rows.items():
        print(f"| {action} | {median(ratios):.2f}× | {max(ratios):.2f}× |")


if __name__ == "__main__":
    main()
