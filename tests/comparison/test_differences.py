import numpy as np
import pytest
from scipy.stats import binomtest, t

from benchmarks import verdicts
from benchmarks.situations import gaussians, noise
from margincv.estimates.differences import judge


def stable(n, worse, better, **options):
    """The second learner alone is wrong on `worse` rows and the first alone on `better`, in every repeat."""
    extra = np.zeros((3, n))
    extra[:, :worse], extra[:, n - better :] = 1, -1
    return judge(extra, np.tile(np.arange(n) % 10, (3, 1)), None, **{"delta": 0.05, "tolerance": 0.01, **options})


def test_by_hand():
    found = stable(400, 50, 10, pairs=3)
    deviation = (1.15 * (0.15 - 0.1**2) / 400 + 2 / 400**2) ** 0.5
    assert (found.low, found.high) == pytest.approx(t.interval(1 - 0.05 / 3, 399, 0.1, deviation))
    assert found.p_value == pytest.approx(6 * t.sf(0.1 / deviation, 399))
    assert (found.verdict, found.rows_needed) == ("better", None)


def test_more_pairs_need_more_evidence():
    assert [stable(400, 30, 12, pairs=pairs).verdict for pairs in (1, 45)] == ["better", "cannot_tell"]


def test_full_agreement_shows_sameness_only_on_enough_rows():
    few, many = stable(50, 0, 0), stable(1000, 0, 0)
    assert (few.verdict, many.verdict) == ("cannot_tell", "same")
    assert few.low < 0 < few.high


def test_a_real_difference_within_the_tolerance_is_practically_the_same():
    assert [stable(10_000, 60, 10, tolerance=tolerance).verdict for tolerance in (0.01, 0.002)] == ["same", "better"]


def test_the_rows_needed_give_a_verdict_about_four_times_in_five():
    rows, rng = stable(200, 20, 12).rows_needed, np.random.default_rng(0)
    draws = rng.multinomial(rows, [0.1, 0.06, 0.84], 400)
    told = np.mean([stable(rows, worse, better).verdict == "better" for worse, better, _ in draws])
    assert told == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize(
    "case",
    [
        verdicts.twins(noise(150, 2), verdicts.RIDGE),
        verdicts.twins(gaussians(100, 2, 3), verdicts.BAYES),
        verdicts.twins(gaussians(30, 1.5, 3, group_rows=5), verdicts.RIDGE),
    ],
    ids=["noise", "signal", "groups"],
)
def test_equal_learners_are_seldom_called_better(case):
    false = sum(better for better, *_ in verdicts.duels(case, 200, truths=0))
    assert binomtest(false, 200, 0.05, alternative="greater").pvalue > 0.01


def test_ten_percent_beats_twenty_on_500_rows():
    case = verdicts.twins(gaussians(500, 2.58, 3), verdicts.RIDGE, gaussians(500, 1.7, 3))
    assert sum(better and lead > 0 for better, _, lead, *_ in verdicts.duels(case, 100, truths=0)) >= 90
