"""The Cut-off page."""

import numpy as np
import pandas as pd
import pytest

import margincv
from margincv.fitting.schedule import Scheduler
from tests.data.test_page import upload


def test_it_opens_on_a_promise_that_is_kept(open_page, page_text):
    rule = margincv.decide(margincv.load("spambase"), sensitivity=0.9)
    assert rule.status == "guaranteed"
    assert rule.describe().sentence in page_text(open_page("cutoff"))


def test_a_small_table_opens_on_a_target_that_it_can_bear_out(open_page, page_text):
    app = open_page("cutoff", {"data": "gaussians", "gaussians.n": "100"})
    assert "cannot be promised" not in page_text(app)


@pytest.mark.parametrize(
    ("link", "aim"),
    [
        ({"cutoff.aim": "precision", "cutoff.precision": "0.8"}, {"precision": 0.8}),
        ({"cutoff.aim": "max_error", "cutoff.max_error": "0.03"}, {"max_error": 0.03}),
        ({"cutoff.aim": "costs", "cutoff.miss": "3"}, {"costs": (1, 3)}),
        ({"cutoff.sensitivity": "0.999"}, {"sensitivity": 0.999}),
    ],
)
def test_the_slider_explores_with_no_refit_and_leaves_the_rule_alone(open_page, page_text, monkeypatch, link, aim):
    rule = margincv.decide(margincv.load("breast_cancer"), **aim)
    app = open_page("cutoff", {"data": "breast_cancer", **link})
    assert "Exploring" not in page_text(app)
    monkeypatch.delattr(Scheduler, "run")
    app.main.slider[0].set_value((0.1, 0.95) if rule.margin else 0.95).run()
    rows = rule.basis.rows
    shown = ((rows.scores < 0.1) | (rows.scores >= 0.95)) if rule.margin else rows.scores[rows.actual] >= 0.95
    assert not app.exception
    assert f"{shown.mean():.1%}" in page_text(app).partition("Exploring, with no promise")[2]
    assert rule.describe().sentence in page_text(app)
    next(button for button in app.button if button.label == "Back to the rule").click().run()
    assert "Exploring" not in page_text(app)


@pytest.mark.parametrize(
    ("aim", "control", "value", "options"),
    [("sensitivity", "select_slider", "80%", {"sensitivity": 0.8}), ("costs", "number_input", 2, {"costs": (2, 5)})],
)
def test_a_new_target_gives_the_rule_that_decide_would(open_page, page_text, monkeypatch, aim, control, value, options):
    rule = margincv.decide(margincv.load("breast_cancer"), **options)
    app = open_page("cutoff", {"data": "breast_cancer", "cutoff.aim": aim})
    assert rule.describe().sentence not in page_text(app)
    monkeypatch.delattr(Scheduler, "run")
    getattr(app.main, control)[0].set_value(value).run()
    assert rule.describe().sentence in page_text(app)


def test_an_upload_of_predictions_gets_a_promise_once_they_are_said_to_be_unseen(open_page, page_text):
    rng = np.random.default_rng(0)
    probability = rng.random(400).round(3)
    table = pd.DataFrame({"probability": probability, "outcome": np.where(rng.random(400) < probability, "yes", "no")})
    app = upload(open_page("cutoff", {"data": "upload"}), table.to_csv(index=False))
    app.toggle(key="control:upload.judged").set_value(True).run()
    assert "no guarantee" in page_text(app)
    app.toggle(key="control:upload.unseen").set_value(True).run()
    rule = margincv.decide(margincv.score(table["outcome"], probability, unseen=True), sensitivity=0.9)
    assert rule.status == "guaranteed" and rule.describe().sentence in page_text(app)
