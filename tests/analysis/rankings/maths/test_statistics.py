from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from analysis.rankings.maths import bradley_terry, rates
from analysis.rankings.maths.concordance import concordance
from analysis.rankings.maths.distributions import chi_squared_tail, normal_range
from analysis.rankings.maths.rates import Rate

totals = st.integers(1, 40) | st.integers(1, 20_000)
some_rates = totals.flatmap(lambda n: st.builds(Rate, st.integers(0, n), st.just(n)))


@settings(max_examples=40)
@given(some_rates)
def test_rates_agree_with_scipy(rate):
    test = stats.binomtest(rate.count, rate.total)
    assert rate.interval == approx(tuple(test.proportion_ci(method="wilson")), abs=1e-9)
    assert rate.exact_interval == approx(tuple(test.proportion_ci(method="exact")), abs=1e-9)
    assert rate.p_against_half == approx(test.pvalue, rel=1e-8, abs=1e-250)
    above = stats.binom.sf(rate.count - 1, rate.total, 0.3)
    assert rate.p_above_turings_rate == approx(above, rel=1e-8, abs=1e-250)


@settings(max_examples=20)
@given(some_rates, some_rates)
def test_differences_agree_with_statsmodels(first, second):
    proportion = pytest.importorskip("statsmodels.stats.proportion")
    counts = (first.count, first.total, second.count, second.total)
    reference = proportion.confint_proportions_2indep(*counts, method="newcomb")
    assert rates.difference_interval(first, second) == approx(reference, abs=1e-9)


@given(st.floats(0, 3000), st.integers(1, 300))
def test_the_chi_squared_tail_agrees_with_scipy(statistic, freedom):
    assert chi_squared_tail(statistic, freedom) == approx(stats.chi2.sf(statistic, freedom))


@pytest.mark.parametrize("count", [2, 7, 200])
def test_the_normal_range_agrees_with_scipy(count):
    assert normal_range(count) == approx(stats.studentized_range.ppf(0.95, count, np.inf))


@pytest.mark.parametrize(
    ("test", "games"),
    [
        ("p_above_turings_rate", rates.GAMES_TO_BEAT_TURINGS_RATE),
        ("p_near_a_half", rates.GAMES_TO_BE_NEAR_A_HALF),
    ],
)
def test_the_quoted_sample_sizes_are_where_power_stays_above_80_percent(test, games):
    def power(n):
        return sum(comb(n, k) for k in range(n + 1) if getattr(Rate(k, n), test) <= 0.05) / 2**n

    assert power(games - 1) < 0.8 <= min(map(power, range(games, games + 25)))


def test_judges_who_repeat_themselves_count_for_less():
    stubborn, varied = [Rate(8, 8), Rate(0, 8)] * 5, [Rate(4, 8)] * 10
    assert rates.clustered_interval(stubborn) == approx(Rate(5, 10).interval)
    assert rates.clustered_interval(varied) == approx(Rate(40, 80).interval)
    assert rates.clustered_interval([Rate(1, 1), Rate(0, 1)]) is None


def test_friedmans_test_allows_for_ties_as_scipy_does():
    rows = [[1, 2.5, 2.5, 4], [2, 1, 3, 4], [1, 3, 2, 4], [1.5, 1.5, 4, 3]]
    found = concordance([dict(enumerate(row)) for row in rows])
    assert (found.friedman_chi2, found.p) == approx(
        tuple(stats.friedmanchisquare(*np.array(rows).T))
    )


def test_concordance_is_undefined_for_one_ballot_or_one_player():
    assert concordance([]) is concordance([{"A": 1, "B": 2}]) is concordance([{"A": 1}] * 3) is None


def test_bradley_terry_agrees_with_choix_on_lopsided_tables():
    choix = pytest.importorskip("choix")
    random, fitted = np.random.default_rng(0), 0
    for size in random.integers(2, 9, 60):
        wins = random.choice([0.0, 1, 2, 5, 3000], (size, size)) * (1 - np.eye(size))
        if (found := bradley_terry.strengths(wins)) is not None:
            fitted += 1
            reference = choix.ilsr_pairwise_dense(wins, max_iter=100_000, tol=1e-11)
            assert found == approx(reference, abs=1e-5)
    assert fitted > 30


def test_bradley_terry_has_no_answer_when_the_humans_win_every_pairing():
    wins = np.zeros((8, 8))
    wins[4:, :4] = 1
    assert bradley_terry.strengths(wins) is None
    assert bradley_terry.comparable(wins) == []


def test_resampling_takes_whole_judges():
    def interval(judges):
        return bradley_terry.intervals(judges, bradley_terry.strengths(sum(judges)))

    partisan = np.array([[0.0, 50], [0, 0]])
    low, high = interval([partisan, partisan.T] * 10)[0]
    # Resampling the 1,000 games would give about 0.06 either way.
    assert low < -0.3 and high > 0.3
    assert interval([partisan, partisan.T] * 4) == {}
    assert interval([partisan] * 19 + [partisan.T]) == {}


def test_a_player_with_one_win_takes_away_no_interval_but_its_own():
    random = np.random.default_rng(1)
    orders = [[*random.permutation(3), 3] for _ in range(39)] + [[0, 1, 3, 2]]
    judges = [bradley_terry.wins_in([order], 4) for order in orders]
    estimate = bradley_terry.strengths(sum(judges))
    ends = bradley_terry.intervals(judges, estimate)
    others = [wins[:3, :3] for wins in judges]
    without = bradley_terry.intervals(others, bradley_terry.strengths(sum(others)))
    assert set(ends) == {0, 1, 2}
    for player, (low, high) in ends.items():
        assert low < estimate[player] < high
        assert high - low == approx(np.ptp(without[player]), rel=0.05)


@given(st.lists(st.lists(st.integers(0, 3), max_size=7), max_size=6))
def test_each_player_in_an_order_beats_every_other_who_follows(orders):
    expected = np.zeros((4, 4))
    for order in orders:
        for winner, loser in combinations(order, 2):
            expected[winner, loser] += winner != loser
    assert (bradley_terry.wins_in(orders, 4) == expected).all()
