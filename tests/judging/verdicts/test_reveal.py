from random import Random

import pytest

from analysis.rankings.results import result_of
from contest.formats import FORMATS
from contest.models import Role
from judging.audience.reveal import reveal_for_audience
from judging.models import Pairing, Side
from judging.rounds.stages import lock_contest, reveal_contest
from judging.rounds.voiding import void_pairing
from judging.schedule.seat_reveal import reveal_for_seat
from judging.verdicts.decisions import cast_ballot, conversations_of, give_verdict
from tests.factories import make_contest, play_round, seats_of

pytestmark = [pytest.mark.django_db, pytest.mark.once]


def played(taken_for_human, *, void=(), **choices):
    """In each round, the judge takes for human those whom the function accepts."""
    contest = make_contest(**{"format_key": "three-party"} | choices)
    for _ in contest.rounds.all():
        play_round(contest)
    for pairing in Pairing.objects.filter(round__contest=contest):
        if pairing.round.number in void:
            void_pairing(pairing, None, "A secret reason")
        elif (sides := taken_for_human(pairing)) is not None and contest.format.question:
            give_verdict(pairing.judge, pairing.round.number, sides, 70, "")
    return contest


def revealed(contest):
    lock_contest(contest, None)
    reveal_contest(contest, None)
    contest.refresh_from_db()
    return contest


def believing(*names):
    """A judge who takes these programs for the human, and is otherwise right."""

    def sides(pairing):
        panes = pairing.conversations.all()
        chosen = panes.filter(partner__name__in=names) or panes.exclude(partner__role="program")
        return [pane.side for pane in chosen]

    return sides


@pytest.mark.parametrize("key", FORMATS)
def test_in_every_format_the_score_and_the_winner_are_those_of_the_results(key):
    dice, format_ = Random(key), FORMATS[key]

    def guess(_):
        sides = list(Side)[: format_.panes]
        if format_.question == "which":
            return [dice.choice(sides)]
        return [side for side in sides if dice.random() < 0.5]

    contest = played(guess, format_key=key, judges=2, humans=2, programs=3, void=[2])
    judges = contest.participants.filter(role=Role.JUDGE)
    for judge in judges if format_.ballot else []:
        keys = [one.key for one in conversations_of(judge).order_by("-partner")]
        cast_ballot(judge, keys, 2 if format_.ballot == "ranking-and-cut" else None)
    result, reveal = result_of(revealed(contest)), reveal_for_audience(contest)

    def as_tally(record):
        return record.right.count, record.right.total

    assert reveal.as_judge == as_tally(result.judging.everyone) and reveal.as_judge.total
    for judge in judges:
        assert reveal_for_seat(judge).as_judge == as_tally(result.judging.by_judge[judge.pk])
    rates = {(str(row.program), row.rate.count, row.rate.total) for row in result.rows}
    assert set(reveal.programs) == {rate for rate in rates if rate[2]}
    assert [row.place == 1 for row in result.rows] == [
        str(row.program) in reveal.winner for row in result.rows
    ]


@pytest.mark.parametrize(
    ("believed", "winner"),
    [(["B"], "B wins the contest"), (["A", "B"], "A and B share first place")],
)
def test_a_contest_is_won_by_the_program_that_its_rule_puts_first(believed, winner):
    contest = revealed(played(believing(*believed), programs=["A", "B", "C"]))
    assert reveal_for_audience(contest).winner == winner
    assert reveal_for_seat(seats_of(contest)[1]).winner == winner
    assert reveal_for_audience(contest).programs[len(believed) - 1] == ("B", 1, 1)


@pytest.mark.parametrize(
    ("format_key", "verdict", "winner", "score"),
    [
        ("three-party", believing(), "You win", (1, 1)),
        ("three-party", believing("Hal"), "Hal wins", (0, 1)),
        ("three-party", lambda _: None, "", (0, 0)),
        ("viva-voce", lambda _: ["left"], "It is a draw", (1, 2)),
        ("viva-voce", lambda game: [] if believing()(game) else ["left"], "Hal wins", (0, 2)),
        ("viva-voce", lambda game: [] if believing()(game) else None, "Nobody wins", (0, 1)),
    ],
)
def test_a_lone_program_plays_against_the_judge(format_key, verdict, winner, score):
    contest = revealed(played(verdict, format_key=format_key, programs=["Hal"]))
    reveal = reveal_for_seat(seats_of(contest)[0])
    assert (reveal.winner, reveal.as_judge) == (winner, score)


def test_a_page_marks_each_answer_in_words_and_a_void_round_without_its_reason(client):
    contest = revealed(played(believing("A"), programs=["A", "B", "C"]))
    judge, human, _ = seats_of(contest)
    Pairing.objects.filter(conversations__partner__name="C").update(
        void_code="by-organiser", void_note="A secret reason"
    )
    page = client.get(judge.get_absolute_url()).text
    assert [page.count(one) for one in (">Correct<", ">Wrong<", "It did not count.")] == [1, 1, 1]
    assert "right in <strong>1 of 2" in page and "secret" not in page
    page = client.get(human.get_absolute_url()).text
    assert [page.count(one) for one in (">Believed<", ">Not believed<")] == [1, 1]
    assert "believed in <strong>1 of 2" in page and "As the judge" not in page
