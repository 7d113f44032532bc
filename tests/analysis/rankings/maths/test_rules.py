from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from analysis.rankings.maths.rates import Rate
from analysis.rankings.maths.rules import mean_rank, median_1991, median_interval, win_rate

# Capitals are programs, and small letters humans.
some_ballots = st.lists(st.permutations("ABCDxy"), min_size=1, max_size=7)


def numbered(*orders):
    return dict(enumerate(orders))


def places(standings):
    return {one.player: (one.place, one.score) for one in standings}


def test_humans_are_dropped_and_exact_ties_share_a_place():
    ranking = mean_rank("ABCD", numbered("xAyBCD", "AxCyBD"))
    half = Fraction(5, 2)
    assert places(ranking.programs) == {"A": (1, 1), "B": (2, half), "C": (2, half), "D": (4, 4)}
    assert ranking.grand_prize == []


def test_a_player_met_twice_gets_the_mean_of_the_two_ranks():
    assert median_1991("A", numbered("xyA", "xAx")).counted[1] == {"x": 2, "A": 2}
    assert places(mean_rank("AB", numbered("ABA")).programs) == {"A": (1, 2), "B": (1, 2)}
    assert mean_rank("ABC", numbered("ABCA", "CBA")).counted[0] == {"A": 2.5, "B": 2, "C": 3}


@given(some_ballots, st.sampled_from([mean_rank, median_1991]))
def test_a_judge_who_met_everyone_twice_has_one_judges_say(orders, rule):
    doubled = [player for player in orders[0] for _ in range(2)]
    assert rule("ABCD", numbered(doubled, *orders)) == rule("ABCD", numbered(orders[0], *orders))


def test_meeting_some_players_twice_does_not_make_up_for_missing_another():
    assert median_1991("A", numbered("xyA", "xxxAA")).incomplete == {1: ["y"]}


def test_a_short_ballot_is_set_aside_and_its_effect_is_shown():
    ranking = mean_rank("ABC", numbered("ABC", "BAC", "BC"))
    assert [one.place for one in ranking.programs] == [1, 1, 3]
    assert ranking.incomplete == {2: ["A"]}
    assert places(ranking.with_incomplete)["B"] == (1, (2 + 1 + Fraction(4, 3)) / 3)


def test_with_no_complete_ballot_nobody_is_placed():
    ranking = mean_rank("ABC", numbered("AB", "BC"))
    assert [one.place for one in ranking.programs] == [None] * 3
    assert [one.player for one in ranking.with_incomplete] == list("ABC")


def test_a_program_that_nobody_ranked_spoils_no_ballot():
    ranking = mean_rank("ABC", numbered("CB"))
    assert places(ranking.programs) == {"C": (1, 1), "B": (2, 2), "A": (None, None)}
    assert not ranking.incomplete


def test_the_grand_prize_needs_a_median_strictly_better_than_a_humans():
    assert median_1991("A", numbered("Ax", "xA")).grand_prize == []
    assert median_1991("ABC", numbered("xABCy", "xAByC")).grand_prize == ["A", "B"]
    assert median_1991("AB", numbered("AB")).grand_prize == []


def test_a_1991_ballot_may_have_a_substitute_but_not_a_gap():
    ranking = median_1991("A", numbered("xyA", "xzA", "xA"))
    assert list(ranking.counted) == [0, 1]
    assert list(ranking.incomplete) == [2]


def test_win_rates_are_compared_as_fractions():
    rates = {"A": Rate(1, 3), "B": Rate(), "C": Rate(3, 9), "D": Rate(3333, 10_000)}
    standings = win_rate(rates).programs
    assert [(one.player, one.place) for one in standings] == [
        *zip("ACDB", [1, 1, 3, None], strict=True)
    ]


def test_a_medians_interval_is_the_sign_tests():
    assert median_interval([1, 2, 3, 4, 5]) is None
    assert median_interval(range(1, 7)) == (1, 6)
    assert median_interval(range(1, 21)) == (6, 15)


@given(some_ballots, st.permutations("ABCD"), st.sampled_from([mean_rank, median_1991]))
def test_neither_the_order_of_entry_nor_of_the_judges_breaks_a_tie(orders, entered, rule):
    one, other = rule("ABCD", numbered(*orders)), rule(entered, numbered(*reversed(orders)))
    assert places(one.programs) == places(other.programs)
    assert set(one.grand_prize) == set(other.grand_prize)
    for standing in one.programs:
        assert standing.place == 1 + sum(rival.score < standing.score for rival in one.programs)


@given(some_ballots)
def test_mean_ranks_add_up_to_those_of_one_ballot(orders):
    assert sum(one.score for one in mean_rank("ABCD", numbered(*orders)).programs) == 10
