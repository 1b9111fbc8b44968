"""The formulas against R's mlr3inferr, from its stored losses."""

import json
from pathlib import Path

import numpy as np
import pytest

from margincv.estimates import formulas

CASES = json.loads((Path(__file__).parents[1] / "reference" / "intervals.json").read_text())["cases"]


def wald(case, expected):
    splits = case["iterations"]
    losses = np.concatenate([split["loss"] for split in splits]).astype(bool)
    folds = np.concatenate([[split["iteration"]] * len(split["loss"]) for split in splits])
    # R's holdout interval is the within-fold formula on one fold.
    return formulas.wald(losses, len(losses), None if expected.get("variance") == "all-pairs" else folds)


def corrected_t(case, expected):
    first = case["iterations"][0]
    return formulas.corrected_t(errors(case["iterations"]), len(first["test"]) / len(first["train"]))


def conservative_z(case, expected):
    means = errors(case["iterations"]).reshape(-1, case["params"]["repeats_in"]).mean(axis=1)
    return formulas.conservative_z(means[0], means[1:].reshape(-1, 2))


def nested_cv(case, expected):
    splits, m = case["iterations"], case["params"]["folds"]
    outer = [split for split in splits if split["inner"] is None]
    inner = [
        np.mean(
            [x for s in splits if s["inner"] and (s["rep"], s["outer"]) == (o["rep"], o["outer"]) for x in s["loss"]]
        )
        for o in outer
    ]
    sizes = np.reshape([len(split["test"]) for split in outer], (-1, m))
    spread = formulas.nested_cv(np.reshape(inner, (-1, m)), errors(outer).reshape(-1, m), sizes, case["n"])
    if expected["bias"]:
        return spread
    return formulas.Spread(np.mean([x for split in outer for x in split["loss"]]), spread.standard_error)


def errors(splits):
    return np.array([np.mean(split["loss"]) for split in splits])


FORMULAS = {"holdout": wald, "wald_cv": wald, "cor_t": corrected_t, "con_z": conservative_z, "ncv": nested_cv}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_formula_matches_mlr3inferr(case):
    for expected in case["expected"]:
        spread, alpha = FORMULAS[case["method"]](case, expected), expected["alpha"]
        wanted = pytest.approx([expected["estimate"], expected["lower"], expected["upper"]], abs=1e-12)
        if expected["within_range"] and expected["upper"] > 0:
            interval = spread.interval(alpha, case["n"])
            assert [interval.value, interval.low, interval.high] == wanted
        else:
            assert [spread.value, spread.value - spread.reach(alpha), spread.value + spread.reach(alpha)] == wanted


def test_zero_errors_get_wilsons_interval_where_r_gives_a_point():
    interval = formulas.wald(np.zeros(63, dtype=bool), 63).interval(0.05, 63)
    assert (interval.low, interval.high) == (0, pytest.approx(1.959964**2 / (63 + 1.959964**2)))
