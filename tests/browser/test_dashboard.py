import re

import pytest
from PIL import Image

from dashboard.tour_steps import STEPS
from tests.browser.driver import charts, choose, new_page, sentence, settle, slider, wait_for_link

# A setting away from the defaults on every page.
PAGES = {
    "compare": "data=moons&moons.n=150&learner=knn&m=4&seed=7&gamma=0.3&stratify=true",
    "tradeoffs": "data=xor&xor.n=100&learner=ridge&seed=3&sweep.over=data.gap&sweep.seeds=2",
    "bounds": "m=4&gamma=0.2&delta=0.1",
    "learners": "data=penguins&penguins.n=100&seed=5",
    "trials": "data=pure_noise&pure_noise.n=40&learner=ridge&seed=2",
    "scorecard": "data=german_credit&german_credit.n=300&seed=6&measure=brier&by=housing",
    "cutoff": "data=breast_cancer&seed=8",
    "data": "data=ionosphere&ionosphere.n=200&seed=4",
}


def visit(page, address):
    page.goto(address)
    page.wait_for_function("() => location.search.includes('root_term=')")
    run = page.get_by_role("button", name="Run", exact=False).and_(page.locator('[kind="primary"]'))
    page.locator(".sentence").or_(run).first.wait_for()
    if not page.locator(".sentence").count():
        run.click()
    page.get_by_role("button", name="Download the report").wait_for()
    settle(page)


def test_changing_the_data_the_learner_and_the_folds_changes_the_answer(page, server):
    visit(page, server)
    first_chart = page.locator(".js-plotly-plot").first.bounding_box()
    assert first_chart["y"] + first_chart["height"] <= 900
    seen = [(sentence(page), charts(page))]
    for change, setting in [
        (lambda: choose(page, "Data", "Sonar"), "data=sonar"),
        (lambda: choose(page, "Learner", "Ridge"), "learner=ridge"),
        (lambda: slider(page, "Folds (m)").press("ArrowLeft"), "m=9"),
    ]:
        change()
        wait_for_link(page, setting)
        seen.append((sentence(page), charts(page)))
        assert seen[-1][1][0] != seen[-2][1][0]
    sentences = [text for text, _ in seen]
    assert len(set(sentences[:3])) == 3
    assert sentences[3] == sentences[2], "The headline does not move with the folds."
    page.go_back()
    page.go_back()
    page.locator(".sentence", has_text=sentences[1]).wait_for()
    assert page.get_by_role("combobox", name="Learner").input_value().startswith("Logistic")


def check_dark_charts(page):
    """They take the page's ink, and give plotly no cause to draw twice."""
    found = page.evaluate(
        """() => [...document.querySelectorAll('.js-plotly-plot')].map(({layout, _fullLayout: full, firstChild}) => ({
            template: 'template' in layout,
            fraction: full.width % 1,
            grown: ['l', 'r', 't', 'b'].filter(side => full._size[side] > full.margin[side]),
            ink: getComputedStyle(firstChild.querySelector('.xtick text, .ytick text, .xtitle, .legendtext')).fill,
        }))"""
    )
    assert found == [{"template": False, "fraction": 0, "grown": [], "ink": "rgb(230, 235, 240)"}] * max(len(found), 2)


def screen(page):
    return page.url, sentence(page), charts(page)


def go_back(page, earlier):
    """One press must restore the screen."""
    page.go_back()
    assert page.url == earlier[0]
    page.locator(".sentence", has_text=earlier[1]).wait_for()
    settle(page)
    assert screen(page) == earlier


def test_the_tour_runs_to_its_end_by_keyboard_and_back_takes_one_press_a_step(page, server):
    visit(page, server)
    seen = []
    for number, step in enumerate(STEPS, 1):
        page.get_by_role("button", name="Next" if number > 1 else "Take the tour", exact=True).press("Enter")
        page.get_by_text(step.text).wait_for()
        wait_for_link(page, f"tour={number}")
        seen.append(screen(page))
    page.get_by_role("button", name="Finish").press("Enter")
    wait_for_link(page, "tour=0")
    assert screen(page)[1:] == seen[-1][1:]
    for earlier in reversed(seen[4:]):
        go_back(page, earlier)


def test_settings_are_kept_from_page_to_page_and_a_point_opens_at_the_top_of_estimators(page, server):
    visit(page, f"{server}/compare?data=sonar&learner=ridge")
    assert not page.get_by_text("Page not found").count()
    estimators = screen(page)
    page.get_by_role("link", name="Trade-offs").click()
    wait_for_link(page, "sweep.over=m")
    sweep = screen(page)
    assert page.get_by_role("combobox", name="Learner").input_value().startswith("Ridge")
    main = page.get_by_test_id("stMain")
    main.evaluate("main => main.scrollTo(0, 150)")
    point = page.locator(".js-plotly-plot").first.locator(".point").nth(1)
    point.hover(force=True)
    page.locator(".hovertext").wait_for()
    assert main.evaluate("main => main.scrollTop") > 0
    point.click(force=True)
    page.get_by_text("What each estimator says").wait_for()
    wait_for_link(page, "m=3")
    assert "data=sonar" in page.url and "learner=ridge" in page.url and "tradeoffs" not in page.url
    assert main.evaluate("main => main.scrollTop") == 0
    go_back(page, sweep)
    go_back(page, estimators)


def test_a_snippet_copies_a_picture_keeps_its_labels_and_a_download_outlives_a_restart(page, server, restart):
    page.context.grant_permissions(["clipboard-read"])
    visit(page, f"{server}/?data=planted_margin&learner=linear_svm&linear_svm.hard_margin=true&estimators.all=true")
    page.get_by_text("Repeat this in Python").click()
    page.locator("code", has_text=re.compile("^margincv ")).wait_for()
    # Until the run ends, the code may still be replaced under the click.
    settle(page)
    page.locator(".st-key-snippet-bash button.copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").strip() == page.locator("code").last.inner_text().strip()

    for chart in page.locator(".js-plotly-plot").all()[:2]:
        chart.hover()
        with page.expect_download() as download:
            chart.locator('[data-title^="Download"]').click()
        picture = Image.open(download.value.path())
        left, _, right, _ = picture.getchannel("A").getbbox()
        assert left > 0 and right < picture.width

    before = screen(page)
    restart()
    page.wait_for_selector('[data-test-script-state="running"]')
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    assert screen(page) == before and "Expect about" in download.value.path().read_text("utf-8")


def test_the_corner_of_a_heat_map_s_cell_opens_it(page, server):
    grid = "sweep.over=m&sweep.values.m=2,3&sweep.across=gamma&sweep.values.gamma=0.1,0.2&sweep.seeds=1"
    visit(page, f"{server}/tradeoffs?data=moons&learner=ridge&{grid}")
    plot = page.locator(".js-plotly-plot .nsewdrag").first.bounding_box()
    corner = (plot["x"] + 0.53 * plot["width"], plot["y"] + 0.44 * plot["height"])
    page.mouse.move(*corner)
    page.locator(".hovertext").wait_for()
    page.mouse.click(*corner)
    wait_for_link(page, "m=3")
    assert "&gamma=0.2" in page.url and "tradeoffs" not in page.url


@pytest.mark.parametrize("name", PAGES)
def test_a_page_s_link_and_report_give_its_figures_and_its_charts_suit_the_dark(name, page, server, browser, tmp_path):
    visit(page, f"{server}/{'' if name == 'compare' else name}?{PAGES[name]}")
    answer, figures = sentence(page), charts(page)
    assert figures and not page.locator(".warning", has_text="default is used").count()

    other, outside = new_page(browser, color_scheme="dark")
    visit(other, page.url)
    check_dark_charts(other)
    assert (sentence(other), charts(other), outside) == (answer, figures, [])
    other.context.close()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    offline, outside = new_page(browser, offline=True)
    offline.goto((tmp_path / "report.html").as_uri())
    assert (sentence(offline), outside) == (answer, [])
    assert offline.locator(".chart .main-svg").count() >= offline.locator(".chart").count() > 0
    assert figures[0] in charts(offline)
    offline.context.close()
