"""The logarithmic counts against whole-number arithmetic, and the capacities against enumeration."""

import math
from itertools import product

import numpy as np
import pytest

from margincv.theory import capacity, covering, growth
from margincv.theory.counting import generous_floor, log2_binomial, log2_binomial_sum, log2_lattice_points

CLASSES = {
    "halfspaces": capacity.halfspaces(10_000),
    "kernel": capacity.kernel(),
    "deep trees": capacity.trees(10_000, depth=5000),
    "votes of stumps": capacity.votes(capacity.trees(3, depth=1)),
    "votes of trees": capacity.votes(capacity.trees(10_000, leaves=2**20)),
    "network": capacity.network(10_000, 4, 32, 1000),
    "network of any width": capacity.network(3, 4, None, 1000),
    "variation": capacity.variation(1e6),
    "VC dimension": capacity.of_vc_dimension(10**9),
    "fat dimension": capacity.of_fat_dimension(covering.hilbert_fat),
}


@pytest.mark.parametrize(("n", "k"), [(10, 3), (2_000_000, 2), (10**15, 40), (10**15, 10**15 - 1), (9000, 4500)])
def test_binomial(n, k):
    assert log2_binomial(n, k) == pytest.approx(math.log2(math.comb(n, k)), rel=1e-10)


@pytest.mark.parametrize(("k", "d", "base"), [(1, 0, 1), (50, 49, 1), (3000, 700, 1), (3000, 2900, 1), (900, 890, 7)])
def test_binomial_sum(k, d, base):
    exact = sum(math.comb(k, i) * base**i for i in range(d + 1))
    assert log2_binomial_sum(k, d, base) == pytest.approx(math.log2(exact), rel=1e-11)


@pytest.mark.parametrize(("k", "radius"), [(0, 4), (4, 0), (1, 1), (3, 4), (4, 2)])
def test_lattice_points_by_enumeration(k, radius):
    points = sum(sum(map(abs, point)) <= radius for point in product(range(-radius, radius + 1), repeat=k))
    assert 2 ** log2_lattice_points(k, radius) == pytest.approx(points)


@pytest.mark.parametrize(("k", "radius"), [(1500, 1400), (4_000_000, 600), (600, 10**12)])
def test_lattice_points_where_only_a_window_is_summed(k, radius):
    exact = sum(2**j * math.comb(k, j) * math.comb(radius, j) for j in range(min(k, radius) + 1))
    assert log2_lattice_points(k, radius) == pytest.approx(math.log2(exact), rel=1e-10)


def test_a_series_wider_than_its_window_errs_upward():
    k = 10**9 + 1
    assert k - 1 <= log2_binomial_sum(k, k // 2) <= k - 1 + math.log2(k)


def test_a_floor_in_doubt_rounds_up():
    assert (generous_floor(1 / 0.05**2), generous_floor(399.99)) == (400, 399)


def test_stumps_label_general_points_no_more_than_counted():
    points = np.random.default_rng(0).random((9, 2))
    cuts = [column > cut for column in points.T for cut in column]
    labellings = {tuple(side) for cut in cuts for side in (cut, ~cut)}
    assert 2 * 8 + 2 < len(labellings) <= round(2 ** growth.stumps(9, 2))


def test_trees_keep_to_the_tighter_of_their_limits():
    by_depth, by_leaves = 7 * math.log2(10 * 99) + 8, math.log2(5 * 990**3 * 2**4)
    assert capacity.trees(10, depth=3).log2_growth(100) == pytest.approx(by_depth)
    assert capacity.trees(10, depth=3, leaves=4).log2_growth(100) == pytest.approx(by_leaves)


def test_votes_of_a_huge_class_against_whole_numbers():
    draws = math.floor(2 * math.log(2000) / 0.25) + 1
    assert covering.convex_hull(0.5, 1000, 200) == pytest.approx(math.log2(math.comb(2**200 + draws - 1, draws)))


def test_network_of_any_width_by_hand():
    def draws(eps):
        return math.floor(2 * 2**2 * math.log(20) / eps**2) + 1

    first_layer = 7 ** draws(0.25)
    expected = draws(0.5) * math.log2(2 * (3 + first_layer) + 1)
    assert covering.network_of_any_width(0.5, 10, 3, 2, 2) == pytest.approx(expected)


def test_a_network_counts_its_biases():
    assert capacity.network(2, 2, 4, 6).cover(0.125, 100) == covering.network(0.125, 17, 2, 6)
    assert capacity.network(2, 1, 4, 6).cover(0.125, 100) == covering.network(0.125, 3, 1, 6)


def test_theorem_14_has_its_first_form_below_its_second():
    for k, eps, d in product((5, 100, 10**6), (0.25, 0.01), (1, 3, 9, 50, 10**7)):
        assert 0 < covering.from_fat(eps, k, d) <= covering.from_fat_closed(eps, k, d)


@pytest.mark.parametrize("known", CLASSES.values(), ids=CLASSES)
@pytest.mark.parametrize("k", [2, 100, 4_000_000, 10**15])
def test_capacity_is_finite_and_grows_as_the_scale_shrinks(known, k):
    bits = [known.log2_cover(eps, k) for eps in (0.5, 0.25, 1e-2, 1e-5, 1e-9, 1e-99, 1e-300, 0.0)]
    assert bits == sorted(bits)
    assert 0 < bits[0] <= bits[-1] <= k
