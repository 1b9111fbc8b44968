"""The statistics, on plain scores."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.cutoff_cases import DELTA, Setting, trial_of_promises
from benchmarks.cutoff_costs import trial_of_costs
from margincv.cutoffs import choosing
from margincv.cutoffs.aims import PROMISES, CostAim, PromiseAim
from margincv.cutoffs.bands import Band, Bands, ScoredRows
from margincv.cutoffs.choosing import Shortlist
from margincv.cutoffs.sample_size import rows_to_test


def draw(n, apart=2.0, seed=0, decimals=8):
    rng = np.random.default_rng(seed)
    actual = rng.random(n) < 0.4
    return ScoredRows((rng.normal(size=n) + apart * actual).round(decimals), actual)


def choose(aim, rows, delta, order=None):
    return Shortlist.of(aim, rows, delta, order).choose(aim, delta)


def promise(option, target):
    return PromiseAim(PROMISES[option], target)


@pytest.mark.parametrize("decimals", [0, 8])
@pytest.mark.parametrize("seed", range(5))
def test_sensitivity_cuts_just_under_an_order_statistic(seed, decimals):
    rows = draw(300, seed=seed, decimals=decimals)
    positives = np.sort(rows.scores[rows.actual])
    may_miss = max(k for k in range(len(positives)) if stats.binom.cdf(k, len(positives), 0.1) <= 0.05)
    choice = choose(promise("sensitivity", 0.9), rows, 0.05)
    assert (choice.reached, choice.bound) == (True, 0.9)
    assert np.array_equal(choice.band.calls(rows.scores) > 0, rows.scores >= positives[may_miss])


@pytest.mark.parametrize(("positives", "reached", "bound"), [(29, True, 0.9), (28, False, 0.89), (10, False, 0.74)])
def test_29_positives_are_the_fewest_for_90_percent(positives, reached, bound):
    """0.9²⁹ = 0.047, and otherwise the limit is 0.05^(1/n), rounded down."""
    scores = np.arange(60.0)
    choice = choose(promise("sensitivity", 0.9), ScoredRows(scores, scores >= 60 - positives), 0.05)
    assert (choice.reached, choice.bound, choice.band.high) == (reached, bound, 59.5 - positives)


def test_testing_stops_at_the_first_failure_though_a_later_rule_would_pass():
    scores = np.arange(200.0)[::-1]
    rows = ScoredRows(scores, ~np.isin(np.arange(200), [40, 41, 42]))
    order = choosing.TestingOrder(Bands.at(np.array([169.5, 159.5, 149.5, 0.5])))
    choice = choose(promise("precision", 0.9), rows, 0.05, order)
    assert stats.binom.cdf(3, 199, 0.1) < 0.05 < stats.binom.cdf(3, 50, 0.1)
    assert (choice.band, choice.passed) == (Band(159.5, 159.5), range(2))
    failed = choose(promise("precision", 0.9), rows, 0.05, choosing.TestingOrder(order.candidates, 2))
    assert (failed.reached, failed.place) == (False, 2)
    assert 0 <= stats.beta.ppf(0.05, 47, 4) - failed.bound < 0.01


@pytest.mark.parametrize("seed", range(8))
def test_cutoffs_part_the_scores_and_margins_only_narrow(seed):
    rng = np.random.default_rng(seed)
    base = draw(150, apart=seed % 3, seed=seed, decimals=seed % 4)
    rows = ScoredRows(base.scores * 10.0 ** rng.integers(-30, 30), base.actual)
    values = np.unique(rows.scores)
    assert np.array_equal(values.searchsorted(rows.cutoffs), np.arange(len(values) + 1))
    assert not np.isin(rows.cutoffs, values).any()
    margins = PROMISES["max_error"].candidates(rows)
    assert (margins.lows <= margins.highs).all()
    assert np.all(np.diff(rows.outcomes(margins).decided) > 0)
    assert np.all(margins.lows[1:] >= margins.lows[:-1]) and np.all(margins.highs[1:] <= margins.highs[:-1])
    calls = margins[len(margins) // 2].calls(rows.scores)
    outcomes = rows.outcomes(margins[len(margins) // 2])
    assert (outcomes.caught, outcomes.missed) == (np.sum(calls[rows.actual] > 0), np.sum(calls[rows.actual] < 0))
    assert outcomes.passed_on == np.sum(calls == 0)


def test_scores_that_differ_by_rounding_move_together():
    rows = ScoredRows(np.array([0.1, 0.3, 0.1 + 0.2, 0.9, np.inf]), np.array([False, False, True, True, True]))
    assert rows.cutoffs[:3].tolist() == [-np.inf, 0.2, 0.6]
    assert Band(np.inf, np.inf).calls(rows.scores).max() == -1


def test_testing_goes_on_through_a_long_list_of_rules():
    rows = draw(5000)
    choice = choose(promise("sensitivity", 0.6), rows, 0.05)
    missed = int(rows.outcomes(choice.band).missed)
    chances = stats.binom.cdf([missed, missed + 1], rows.actual.sum(), 0.4)
    assert missed > 700 and chances[0] <= 0.05 < chances[1]


@pytest.mark.parametrize("decimals", [0, 1, 8])
@pytest.mark.parametrize("costs", [(2, 7), (1000, 1), (1, 1000)])
def test_the_cheapest_cutoff_is_that_of_a_full_search(costs, decimals):
    rows = draw(200, decimals=decimals)
    aim = CostAim(*costs)
    alarms = [rows.scores >= cutoff for cutoff in [*rows.scores, np.inf]]
    least = min(np.dot(costs, [np.sum(alarm & ~rows.actual), np.sum(~alarm & rows.actual)]) for alarm in alarms)
    assert aim.total(rows.outcomes(choose(aim, rows, 0.05).band)) == least


@pytest.mark.parametrize("aim", [promise("sensitivity", 0.99), promise("precision", 0.95), promise("max_error", 0.03)])
def test_the_rows_said_to_be_needed_mostly_do(aim):
    reached = []
    for seed in range(30):
        if needed := rows_to_test(aim, draw(500, 2.5, seed), 0.05):
            order = choosing.testing_order(aim.kind, draw(2 * needed, 2.5, 100 + seed), needed, 0.05)
            rows = draw(needed, 2.5, 200 + seed)
            reached.append(choose(aim, rows, 0.05, order if aim.kind.guided else None).reached)
    assert len(reached) > 20
    assert 0.5 < np.mean(reached) < 1
    assert rows_to_test(promise("precision", 0.9), draw(500, 0.0), 0.05) is None


def test_promises_are_kept_where_the_naive_cutoff_breaks_them():
    setting = Setting("Test", 450, 2.0, columns=2, fresh_rows=10_000)
    targets = {"sensitivity": 0.85, "precision": 0.8, "max_error": 0.1}
    found = np.sum([trial_of_promises(setting, targets, seed) for seed in range(50)], axis=0)
    for reached, _, broken, naive_broken in found.astype(int):
        assert reached > 20
        assert stats.binomtest(broken, 50, DELTA, alternative="greater").pvalue > 0.001
        assert stats.binomtest(naive_broken, 50, DELTA, alternative="greater").pvalue < 0.001


def test_the_reported_cost_does_not_flatter_noise_as_the_lowest_one_seen_does():
    setting = Setting("Noise", 80, 0.0, learner="ridge", fresh_rows=1000)
    _, reported, lowest, _ = np.transpose([trial_of_costs(setting, (1, 1), seed) for seed in range(50)])
    assert stats.ttest_1samp(reported, 0.5, alternative="less").pvalue > 0.001
    assert stats.ttest_1samp(lowest, 0.5, alternative="less").pvalue < 0.001
