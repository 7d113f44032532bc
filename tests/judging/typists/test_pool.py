import pytest

from bots.typist.habits import brisk_habits, fitted_habits
from judging.keys.events import events_typed
from judging.keys.log import LoggedEdit
from judging.live.panes import situations_of
from judging.models import Conversation, RoundTyping, TypingPool
from judging.rounds.pacing import current_round, start_round
from judging.rounds.stages import lock_contest
from judging.typists.habits import habits_of
from judging.typists.pooling import pool_finished_rounds
from tests.analysis.log import log_records
from tests.factories import make_contest, make_organiser, play_round, seats_of, type_lines

pytestmark = pytest.mark.django_db

# These come 150 ms apart, and each line 2.15 s after the one before.
CHAT = [(0, "Well?"), (1, "It is a long story, and I doubt that you want all of it")] * 3


def play_and_pool(contest):
    play_round(contest, CHAT)
    pool_finished_rounds()


def test_each_finished_conversation_of_a_human_counts_once_and_no_other_does():
    contest, other = make_contest(judges=3, humans=3, programs=3), make_contest()
    play_round(contest, CHAT, meanwhile=pool_finished_rounds)
    assert habits_of(contest) == fitted_habits()
    for _ in range(2):
        pool_finished_rounds()
    assert habits_of(contest).conversations == 3
    assert 2.15 < habits_of(contest).reaction < 3
    assert habits_of(other) == fitted_habits()

    def only_programs_type():
        round_ = current_round(contest)
        for one in Conversation.objects.filter(pairing__round=round_, partner__role="program"):
            type_lines(one, CHAT)

    totals = TypingPool.objects.get().totals
    play_round(contest, meanwhile=only_programs_type)
    pool_finished_rounds()
    assert TypingPool.objects.get().totals == totals


def test_the_log_records_the_figures_that_each_program_was_given():
    contest = make_contest(judges=2, humans=2, programs=2)
    for _ in range(2):
        play_and_pool(contest)
    rows = [row for row in log_records(contest) if row["type"] == "conversation"]
    given = [(r["round"], r["kind"], r["typist"] and r["typist"]["conversations"]) for r in rows]
    assert set(given) == {
        (1, "program", 0),
        (2, "program", 2),
        (1, "human", None),
        (2, "human", None),
    }


def test_a_demo_stays_brisk():
    contest = make_contest(judges=2, humans=2, programs=2, is_demo=True)
    play_and_pool(contest)
    start_round(contest, 2, None)
    program = seats_of(contest)[2].pk
    assert situations_of([program], [])[program].panes[0].typist == brisk_habits()


def test_the_organiser_freezes_the_figures_and_lets_them_go_again(organiser, organiser_client):
    contest = make_contest(organiser, judges=3, humans=3, programs=3)
    address = f"/contests/{contest.pk}/typist/"
    play_and_pool(contest)
    assert "3 so far" in organiser_client.get(address).text
    organiser_client.post(address, {"action": "freeze"})
    play_and_pool(contest)
    assert (
        "frozen already" in organiser_client.post(address, {"action": "freeze"}, follow=True).text
    )
    start_round(contest, 3, None)
    second, third = RoundTyping.objects.order_by("round__number")[1:]
    assert second.habits == third.habits
    assert "6 so far" in organiser_client.post(address, {"action": "unfreeze"}, follow=True).text
    assert "froze the typist" in organiser_client.get(f"/contests/{contest.pk}/audit/").text


def test_a_pilots_figures_can_be_taken_but_only_ones_own(organiser, organiser_client):
    pilot, strangers = make_contest(organiser), make_contest(make_organiser())
    for one in pilot, strangers:
        play_and_pool(one)
    contest = make_contest(organiser, draw=False)
    address = f"/contests/{contest.pk}/typist/"
    assert organiser_client.post(address, {"source": strangers.pk}).status_code == 404
    organiser_client.post(address, {"source": pilot.pk})
    assert habits_of(contest) == habits_of(pilot) != fitted_habits()
    lock_contest(pilot, None)
    assert "is over" in organiser_client.post(f"/contests/{pilot.pk}/typist/", follow=True).text


def test_a_word_and_the_space_that_a_phone_sends_with_it_are_one_touch():
    changes = [(0, 0, 0, "hello"), (3, 5, 0, " "), (400, 6, 0, "a"), (410, 7, 0, "b")]
    changes += [(900, 6, 2, ""), (902, 6, 0, "about")]
    edits = [
        LoggedEdit(1, 1, seq, at, deleted, text, False, ms, ms, ms, False)
        for seq, (ms, at, deleted, text) in enumerate(changes, 1)
    ]
    touches = [(one.text, one.deleted) for one in events_typed({(1, 1): edits}, 1, False)]
    assert touches == [("hello ", 0), ("a", 0), ("b", 0), ("about", 2)]
