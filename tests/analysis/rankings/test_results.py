from fractions import Fraction
from typing import NamedTuple

import pytest
from pytest import approx

from analysis.rankings.caveats import caveats_of
from analysis.rankings.findings import about_the_judges, about_the_rates
from analysis.rankings.outcome import headline
from analysis.rankings.results import result_of
from judging.erasure.people import erase_person
from judging.models import Conversation
from judging.rounds.seating import seat_at_tables
from judging.rounds.stages import unlock_contest
from judging.rounds.voiding import void_pairing
from judging.schedule.replays import replay_pairing
from judging.schedule.substitutes import drop_out, substitute
from judging.verdicts.decisions import give_verdict
from tests.analysis.rankings.contests import (
    HUMANS,
    JUDGES,
    ORDERS,
    PROGRAMS,
    locked,
    meeting,
    member,
    play_on,
    played,
)
from tests.factories import make_contest, play_round


class Counted(NamedTuple):
    """Equals a rate of these counts, whatever its games are worth."""

    count: int
    total: int

    def __eq__(self, rate):
        return (rate.count, rate.total) == tuple(self)

    __hash__ = None


def standings(result):
    return [(row.program.name, row.place, row.score) for row in result.rows]


def caveats(result):
    return " ".join(caveats_of(result, result.play.names))


def unplayed(organiser, format_key):
    cast = {"judges": JUDGES, "humans": HUMANS, "programs": PROGRAMS}
    return make_contest(organiser, format_key=format_key, seed=1, **cast)


def test_a_loebner_contest_goes_by_mean_rank_with_the_verdicts_beside_it(organiser):
    contest = played(organiser)
    result = result_of(contest)
    third = Fraction(1, 3)
    assert standings(result) == [("Alpha", 1, 1), ("Beta", 2, 7 * third), ("Gamma", 3, 8 * third)]
    assert [row.rate for row in result.rows] == [Counted(1, 3), Counted(0, 3), Counted(0, 3)]
    assert result.humans == result.judging.everyone.right == Counted(8, 9)
    assert result.judging.by_judge[member(contest, "Ada Quill").pk].right == Counted(2, 3)
    assert result.judging.by_confidence == {80: Counted(8, 9)}
    assert result.judging.brier_score == approx((8 * 0.2**2 + 0.8**2) / 9)
    assert result.concordance.kendall_w == approx(7 / 9)
    assert caveats(result) == ""
    assert headline(result)[-1] == "Alpha’s lead over Beta could be chance."
    assert "about 43 games" in about_the_rates(result)[-1]


def test_a_1991_contest_goes_by_median_and_passes_those_above_the_cut(organiser):
    orders = ORDERS | {"Ben Okoro": ORDERS["Ada Quill"]}
    contest = played(organiser, "loebner-1991", orders=orders)
    result = result_of(contest)
    assert standings(result) == [("Alpha", 1, 1), ("Beta", 2, 5), ("Gamma", 3, 6)]
    assert "goes to Alpha, for beating the last human’s median of 4." in headline(result)[1]
    assert (result.rows[0].rate, result.humans) == (Counted(2, 3), Counted(7, 9))
    assert result.judging.everyone.right == Counted(14, 18)

    # Striking a conversation from above the cut must not lift another over it.
    void_pairing(meeting(contest, "Ada Quill", "Alpha"), None, "It crashed.")
    result = result_of(contest)
    assert (result.rows[0].rate, result.humans) == (Counted(1, 2), Counted(7, 9))


@pytest.mark.parametrize(
    ("format_key", "right"),
    [
        ("three-party", Counted(8, 9)),
        ("viva-voce", Counted(16, 18)),
        ("unsuspecting", Counted(16, 18)),
        ("no-assumptions", Counted(16, 18)),
    ],
)
def test_the_other_formats_go_by_rate(organiser, format_key, right):
    result = result_of(played(organiser, format_key))
    assert standings(result) == [("Alpha", 1, Fraction(1, 3)), ("Beta", 2, 0), ("Gamma", 2, 0)]
    assert (result.humans, result.judging.everyone.right) == (Counted(8, 9), right)
    assert headline(result)[1] == "Alpha’s lead over Beta could be chance."
    if format_key != "three-party":
        # The inverse normal of 8.5 in 10, less that of 1.5 in 10.
        assert result.judging.everyone.sensitivity == approx(2.0729, abs=1e-4)


def test_three_judges_who_always_say_left_are_three_and_not_nine(organiser):
    contest = played(organiser, "three-party")
    for pane in Conversation.objects.filter(side="left"):
        give_verdict(pane.pairing.judge, pane.pairing.round.number, ["left"], 100, "")
    result = result_of(contest)
    assert result.judging.everyone.chose_left == Counted(9, 9)
    assert "No bias towards one side is shown (p = 0.250)." in about_the_judges(result.judging)[1]
    assert all(one.chose_left.weight == 1 for one in result.judging.by_judge.values())
    assert list(result.judging.by_confidence) == [100]
    assert "9 of the verdicts were changed" in caveats(result)


def test_a_voided_pairing_counts_nowhere_and_leaves_its_ballot_incomplete(organiser):
    contest = played(organiser)
    voided = meeting(contest, "Ada Quill", "Alpha")
    void_pairing(voided, None, "The network failed.")
    result = result_of(contest)
    assert standings(result) == [("Alpha", 1, 1), ("Beta", 2, 2.5), ("Gamma", 2, 2.5)]
    assert (result.rows[0].rate, result.rows[0].ballots) == (Counted(0, 2), 2)
    assert result.judging.everyone.right == Counted(8, 8)
    assert "1 incomplete ballot: Ada Quill" in caveats(result)
    assert "1 voided pairing" in caveats(result)

    replay_pairing(voided, None)
    result = result_of(play_on(contest, orders={}))
    assert "1 incomplete ballot" in caveats(result)
    assert "1 game with no verdict: Ada Quill" in caveats(result)

    result = result_of(play_on(contest, orders={"Ada Quill": ORDERS["Ada Quill"]}))
    assert (result.rows[0].rate, result.rows[0].ballots) == (Counted(1, 3), 3)
    assert "incomplete" not in caveats(result)


def test_a_judge_who_never_voted_is_named_to_the_organiser_and_counted_for_the_public(organiser):
    result = result_of(played(organiser, orders={"Ada Quill": ORDERS["Ada Quill"]}))
    assert "no ballot from 2 judges: Ben Okoro and Cho Min." in caveats(result)
    assert caveats_of(result, None) == [
        "There is no ballot from 2 judges.",
        "The rates leave out 6 games with no verdict.",
    ]


@pytest.mark.parametrize(
    ("format_key", "leaver"), [("loebner", "Gamma"), ("loebner-1991", "Fay Lund")]
)
def test_a_player_who_drops_out_part_way_spoils_no_ballot(organiser, format_key, leaver):
    contest = unplayed(organiser, format_key)
    while not member(contest, leaver).conversations.exclude(pairing__round__closed_at=None):
        play_round(contest)
    drop_out(member(contest, leaver), None)
    result = result_of(play_on(contest))
    assert len(result.ranking.counted) == 3
    assert f"dropped out before meeting every judge: {leaver}." in caveats(result)
    assert leaver not in " ".join(caveats_of(result, None))


def test_a_substitute_judge_owes_the_ballot_of_a_no_show(organiser):
    contest = unplayed(organiser, "loebner")
    substitute(member(contest, "Cho Min"), None, "Gil Reed")
    orders = {"Gil Reed" if name == "Cho Min" else name: order for name, order in ORDERS.items()}
    result = result_of(play_on(contest, orders=orders))
    assert len(result.ranking.counted) == 3
    assert caveats(result) == "1 substitute took part: Gil Reed."


def test_a_judge_who_also_plays_for_another_cannot_outvote_the_third(organiser):
    contest = unplayed(organiser, "loebner")
    substitute(member(contest, "Cho Min"), None, member(contest, "Ada Quill"))
    orders = {"Ada Quill": [*HUMANS, *PROGRAMS], "Ben Okoro": [*HUMANS, *reversed(PROGRAMS)]}
    result = result_of(play_on(contest, orders=orders))
    assert len(result.play.ballots[member(contest, "Ada Quill").pk]) == 12
    assert [(row.place, row.score) for row in result.rows] == [(1, 2)] * 3


def test_a_person_who_both_judges_and_hides_counts_as_a_human(organiser):
    contest = make_contest(organiser, format_key="viva-voce", judges=JUDGES, humans=0, draw=False)
    ada, ben, cho, program = contest.participants.all()
    games = [(ada, ben, ["left"]), (ben, ada, []), (cho, program, ["left"])]
    for number, (judge, player, sides) in enumerate(games, 1):
        round_ = contest.rounds.create(number=number, rules=contest.rules)
        seat_at_tables([(round_, judge, [player])])
        round_.pairings.get().verdicts.create(version=1, human_sides=sides, confidence=70)
    result = result_of(contest)
    assert result.human_rates == {ada.pk: Counted(0, 1), ben.pk: Counted(1, 1)}
    assert (result.rows[0].rate, result.judging.everyone.right) == (Counted(1, 1), Counted(1, 3))


def test_a_locked_result_is_remembered_only_until_something_changes(organiser):
    contest = locked(played(organiser))
    assert result_of(contest) is result_of(contest)
    unlock_contest(contest, None)
    void_pairing(meeting(contest, "Cho Min", "Beta"), None, "A fire alarm.")
    assert result_of(locked(contest)).rows[0].ballots == 2

    erase_person(member(contest, "Ada Quill"), None)
    contest.refresh_from_db()
    result = result_of(contest)
    assert (result.rows[0].ballots, result.rows[0].rate) == (1, Counted(0, 2))
    assert "The data of 1 person was erased" in caveats(result)
    assert "Ada Quill" not in result.play.names.values()
