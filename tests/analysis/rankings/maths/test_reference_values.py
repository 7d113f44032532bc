import json

import numpy as np
import pytest
from pytest import approx

from analysis.rankings.maths import bradley_terry, rates
from analysis.rankings.maths.chance import under_random_ballots
from analysis.rankings.maths.concordance import concordance
from analysis.rankings.maths.rates import Rate
from analysis.rankings.maths.rules import mean_rank, median_1991


@pytest.fixture(scope="module")
def expected(shared_data):
    return json.loads((shared_data / "agreement" / "expected_rankings.json").read_text())


def ballots(players, rows, *, highest_first=False):
    return {
        judge: [
            player for _, player in sorted(zip(row, players, strict=True), reverse=highest_first)
        ]
        for judge, row in enumerate(rows)
    }


def test_win_rates(expected):
    assert expected["win_rate"]
    for case in expected["win_rate"]:
        rate = Rate(case["fooled"], case["n"])
        assert rate.interval == approx(case["wilson"], abs=1e-6)
        assert rate.exact_interval == approx(case["clopper_pearson"], abs=1e-6)
        assert rate.p_against_half == approx(case["p_vs_50_two_sided"], rel=1e-9, abs=0)
        assert rate.p_above_turings_rate == approx(case["p_above_30"], rel=1e-9, abs=0)


def test_sample_sizes_and_sensitivity(expected):
    assert expected["n_for_80pct_power_true50_vs_30"] == rates.GAMES_TO_BEAT_TURINGS_RATE
    assert expected["n_for_80pct_power_equivalence_40_60"] == rates.GAMES_TO_BE_NEAR_A_HALF
    for score, d_prime in expected["dprime_2afc_loglinear"].items():
        right = Rate(*map(int, score.split("/")))
        assert rates.forced_choice_sensitivity(right) == approx(d_prime)


def test_mean_rank_and_concordance(expected):
    case = expected["mean_rank"]
    ranking = mean_rank("ABCD", ballots("ABCD", case["ballots"]))
    assert [standing.score for standing in ranking.programs] == case["mean"]
    found = concordance(ranking.counted.values())
    for name in ("friedman_chi2", "p_chi2", "p_exact", "kendall_w"):
        assert getattr(found, name) == approx(case[name])
    assert found.tie_for_first_by_chance == approx(case["p_tie_for_first_under_random_ballots"])
    assert found.critical_difference == approx(case["nemenyi_cd"])


def test_the_1991_rule(expected):
    case = expected["median_1991"]
    players = case["columns"]
    ranking = median_1991(["P1", "P2"], ballots(players, case["ballots"], highest_first=True))
    medians = {one.player: one.score for one in ranking.programs + ranking.humans}
    assert [len(players) + 1 - medians[player] for player in players] == case["median"]
    assert ranking.grand_prize == case["grand_prize"]

    simulated = expected["median_1991_null_6_programs_4_humans_10_judges"]
    chances = under_random_ballots(6, 4, 10)
    assert chances.grand_prize == approx(simulated["p_some_grand_prize"], abs=0.004)
    assert chances.tie_for_first == approx(simulated["p_tie_top_program"], abs=0.015)


def test_bradley_terry(expected):
    case = expected["bradley_terry"]
    wins = np.array(case["wins_row_over_col"], dtype=float)
    assert bradley_terry.strengths(wins) == approx(case["choix_ilsr"], abs=1e-6)
