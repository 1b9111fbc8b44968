"""Theorem A and the binomial bounds against SciPy's distributions and against exhaustive search."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

from margincv.theory import binomial, capacity, paper, uniform


@pytest.mark.parametrize("seed", range(20))
def test_theorem_a_is_the_least_count_that_scipy_accepts(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(20, 3000, 2).tolist()
    t, bits = int(rng.integers(n * 0.6)), rng.uniform(0, 60)
    accepted = 2 * 2**bits * stats.hypergeom.cdf(t, n + k, t + np.arange(1, k + 1), n) <= 0.05
    assert uniform.exact(n, k, t, 0.05, bits) == (np.argmax(accepted) + 1 if accepted.any() else k) / k
    assert uniform.exact(n, n, t, 0.05, bits) <= min(uniform.closed(n, t, 0.05, bits), 1)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("known", [capacity.halfspaces(2), capacity.kernel(), capacity.variation(1)])
def test_the_best_margin_is_the_best_of_all_margins(known, seed):
    rng = np.random.default_rng(seed)
    n = 400
    # Rounding makes ties, and some margins land on 0 and on 1.
    margins = np.sort(rng.normal(0.8, rng.uniform(0.05, 0.45), n).round(2).clip(-1, 1))
    log2_cover = partial(known.log2_cover, k=2 * n)

    def at(gamma):
        return uniform.exact(n, n, int((margins < gamma).sum()), 0.05 * gamma / 2, log2_cover(gamma / 4))

    best = uniform.at_best_margin(margins, 0.05, log2_cover)
    assert best.value == at(best.gamma) == min(at(gamma) for gamma in np.arange(1, 101) / 100)
    assert best.errors == (margins < best.gamma).sum()


def test_the_best_margin_needs_few_covers_on_two_million_rows():
    n, asked = 2_000_000, []
    margins = np.sort(np.random.default_rng(0).normal(0.3, 0.2, n).clip(-1, 1))
    best = uniform.at_best_margin(margins, 0.05, lambda eps: asked.append(eps) or capacity.halfspaces(5).cover(eps, n))
    assert best.errors / n < best.value < 0.075
    assert len(asked) < 1000


@pytest.mark.parametrize("margins", [[-0.5, 0.0], [5e-324, 1e-300]])
def test_margins_too_small_to_use_give_one(margins):
    log2_cover = partial(capacity.kernel().log2_cover, k=4)
    assert uniform.at_best_margin(np.array(margins), 0.05, log2_cover).value == 1


@pytest.mark.parametrize(("rows", "errors", "delta"), [(41, 10, 0.05), (10**6, 7, 1e-9), (3, 2, 0.3)])
def test_clopper_pearson_inverts_the_binomial(rows, errors, delta):
    assert stats.binom.cdf(errors, rows, binomial.clopper_pearson(rows, errors, delta)) == pytest.approx(delta)


def test_the_union_uses_each_folds_own_size():
    expected = (2 * stats.beta.isf(0.1, 2, 10) + stats.beta.isf(0.1, 4, 7)) / 3
    assert binomial.fold_union(np.array([11, 11, 10]), np.array([1, 1, 3]), 0.3) == pytest.approx(expected)


def test_the_kl_limit():
    assert binomial.mean_limit(0, 100, 0.05) == pytest.approx(1 - 0.05**0.01)
    assert binomial.mean_limit(1, 100, 0.05) == 1
    limit = binomial.mean_limit(0.2, 100, 0.05)
    assert limit > 0.2
    assert stats.entropy([0.2, 0.8], [limit, 1 - limit]) == pytest.approx(math.log(20) / 100)


@pytest.mark.parametrize(("n", "s"), [(30, 3), (30, 29), (2_000_000, 1), (2_000_000, 900_000)])
def test_compression_solves_its_equation(n, s):
    p = binomial.compression(n, s, 0.05)
    assert s / n < p < 1
    assert 0.05 / n * stats.binom.sf(s, n, p) == pytest.approx(p * stats.binom.pmf(s, n, p), rel=1e-5, abs=0)


def test_compression_says_nothing_when_every_row_is_active():
    assert binomial.compression(30, 30, 0.05) == 1


@pytest.mark.parametrize("m", [3, 10, 100])
@pytest.mark.parametrize("bits", [0, 15, 100])
def test_theorem_a_lies_below_the_paper_without_its_root_term(m, bits):
    folding = paper.Folding(300_000, m, cv=False, root_term=False)
    assert uniform.exact(folding.n, folding.fold, 0, 0.05, bits) < paper.theorems3to7(folding, bits).epsilon(0.05)


def test_the_two_forms_of_a_theorem_agree():
    tail = paper.theorem12(paper.Folding(3000, 3, cv=True), 0.1, 15)
    assert 2 ** tail.log2_probability(tail.epsilon(0.05)) == pytest.approx(0.05)
    assert tail.log2_probability(0.99 * math.sqrt(2 / 1000)) is None


def test_a_margin_above_one_is_refused():
    with pytest.raises(ValueError, match="margin"):
        paper.theorem12(paper.Folding(3000, 3, cv=True), 1.5, 15)
