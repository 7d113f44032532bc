import asyncio
import threading

import pytest

from benchmarks.typist.simulated_clock import SimulatedLoop
from bots.chat import Chat
from bots.engine import Talk
from bots.player import play
from bots.protocol import BACKSPACE, MAX_LINE_CHARS, RETURN, Key, Line, Open, Row
from bots.typist import Typist
from tests.bots.games import Game

SEEDS = range(20)


def test_at_a_brisk_pace_it_mostly_begins_within_four_seconds():
    games = [Game([(1, "What did you have for breakfast?\n")], seed) for seed in range(100)]
    waits = sorted(game.began - 1 for game in games)
    assert all(game.said == ["1234 5678"] for game in games)
    assert waits[0] > 0.8
    assert waits[80] < 4
    assert waits[-1] < 7


def test_the_bots_own_latency_counts_as_thinking():
    quick, slow = (Game([(1, "How are you today?\n")], 3, latency=lag) for lag in (0, 0.4))
    assert slow.began == pytest.approx(quick.began)


def test_the_loops_delays_do_not_add_up():
    exact, late = (Game([(1, "Count\n")], 3, "12345" * 20, jitter=lag) for lag in (0, 0.005))
    assert late.keys[-1][0] - exact.keys[-1][0] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_waits_for_a_line_under_way_and_answers_both_together(seed):
    game = Game([(1, "Hello\n"), (1.2, "who"), (4, " are"), (7, " you\n")], seed)
    assert game.asked == ["Hello\nwho are you"]
    assert game.began > 7.3


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("more", ["and ", "and another thing\n"])
def test_a_judge_who_never_stops_still_gets_an_answer(seed, more):
    game = Game([(1, "Hello\nso ")] + [(second, more) for second in range(2, 60)], seed)
    assert game.began < 21
    assert next(moment for moment, key in game.keys if key == RETURN) < 60


def test_a_line_with_no_return_is_answered_once():
    game = Game([(1, "Are you there"), (40, "?"), (50, " Good."), (90, "\n")], 1)
    assert game.asked == ["Are you there", "? Good."]
    assert len(game.said) == 2


@pytest.mark.parametrize("seed", SEEDS)
def test_the_wait_for_a_missing_return_counts_as_thinking(seed):
    assert 5 < Game([(1, "so tell me")], seed).began < 20


def test_characters_that_cannot_be_typed_do_not_upset_corrections():
    assert Game([(1, "Go\n")], 1, "1\a" * 500, seconds=900).said == ["1" * 500]


def test_a_line_added_mid_reply_makes_it_pause_or_start_again():
    outcomes = set()
    for seed in SEEDS:
        calm = Game([(1, "First\n")], seed)
        game = Game([(1, "First\n"), (calm.keys[2][0] - 0.001, "Second\n")], seed)
        assert game.keys[3][0] > calm.keys[3][0] + 0.3 or game.keys[3][1] == BACKSPACE
        outcomes.add((*game.asked, len(game.said)))
        assert set(game.said) == {"1234 5678"}
    assert outcomes == {("First", "Second", 2), ("First", "First\nSecond", 1)}


def test_it_sometimes_greets_a_silent_judge_but_only_once():
    assert {tuple(Game([], seed).asked) for seed in SEEDS} == {(), ("",)}


def test_after_a_restart_a_stub_is_rubbed_out_and_the_question_answered():
    game = Game([], 1, lines=[Line(False, "Why?", True), Line(True, "Beca")])
    assert (game.asked, game.said) == (["Why?"], ["1234 5678"])


def test_after_a_restart_a_long_line_is_sent_as_it_stands():
    begun = "Because I have always liked the seaside in"
    game = Game([], 1, lines=[Line(False, "Why?", True), Line(True, begun)])
    assert game.said == [begun, "1234 5678"]


def test_a_failing_bot_is_logged_and_answers_the_next_line(caplog):
    game = Game([(1, "0\n"), (40, "4\n")], 1, lambda said: str(100 // int(said)))
    assert game.said == ["25"]
    assert "ZeroDivisionError" in caplog.text


def test_a_reply_of_several_lines_or_past_the_line_limit_loses_nothing():
    reply = "1\n\n" + "234 " * (MAX_LINE_CHARS // 3)
    game = Game([(1, "Go\n")], 1, reply, seconds=5000)
    assert game.said[0] == "1"
    assert " ".join(game.said).split() == reply.split()


@pytest.mark.parametrize("turns", range(5))
def test_cancelling_works_just_as_a_key_arrives(turns):
    async def scenario():
        chat = Chat(Open("c", None, False, 0, 0, 0, [Line(False, "Good")]), lambda edit: None)
        player = asyncio.create_task(play(chat, None, 1))
        await asyncio.sleep(1)
        chat.receive(Key("c", 1, "b"))
        for _ in range(turns):
            await asyncio.sleep(0)
        player.cancel()
        await asyncio.sleep(1)
        assert player.cancelled()

    with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
        runner.run(scenario())


def test_cancelling_waits_for_a_reply_that_is_under_way(monkeypatch):
    monkeypatch.setattr(Typist, "reaction", lambda self: 0.0)
    monkeypatch.setattr(Typist, "glance", lambda self, said: 0.0)
    entered, release = threading.Event(), threading.Event()

    class SlowTalk(Talk):
        def reply(self, said):
            entered.set()
            release.wait(5)
            return "late"

    async def scenario():
        chat = Chat(Open("c", None, False, 0, 0, 0, [Line(False, "Hi", True)]), lambda edit: None)
        player = asyncio.create_task(play(chat, SlowTalk(), 1))
        await asyncio.to_thread(entered.wait, 5)
        player.cancel()
        await asyncio.sleep(0.02)
        assert not player.done()
        release.set()
        await asyncio.wait([player])
        assert player.cancelled()
        assert not chat.outbox

    asyncio.run(scenario())


class PausedGame(Game):
    """The round is paused for a minute, in the middle of the bot's line."""

    def record(self, edit):
        super().record(edit)
        if len(self.keys) == 4:
            self.chat.pause()
            asyncio.get_running_loop().call_later(60, self.chat.go_on)


def test_after_a_pause_it_goes_on_with_its_line():
    game = PausedGame([(1, "Count\n")], 3)
    assert game.said == ["1234 5678"]
    assert game.asked == ["Count"]
    assert game.keys[4][0] - game.keys[3][0] > 60.4


class RecallingGame(Game):
    def recall(self, earlier):
        self.recalled = [(line.mine, line.text) for line in earlier]

    def reply(self, said):
        self.earlier = self.recalled
        return super().reply(said)


def test_a_bot_is_told_all_that_came_before_what_it_answers():
    before = [Line(False, "Hi", True), Line(True, "hello", True)]
    game = RecallingGame([(1, "One\nTwo\n")], 3, lines=before)
    assert game.asked == ["One\nTwo"]
    assert game.earlier == [(False, "Hi"), (True, "hello")]

    game = RecallingGame([(1, "No Return?"), (60, " Still none?")], 3)
    assert game.asked == ["No Return?", "Still none?"]
    assert game.earlier == [(False, "No Return?"), (True, "1234 5678")]


@pytest.mark.parametrize("begun", ["1234 ", "1234 59", "1234 5678"])
def test_after_a_restart_it_keeps_the_part_of_its_line_that_still_fits(begun):
    game = RecallingGame([], 3, lines=[Line(False, "Count", True), Line(True, begun)])
    assert (game.asked, game.earlier, game.said) == (["Count"], [], ["1234 5678"])
    assert "1" not in [key for _, key in game.keys]


def test_a_judge_who_never_presses_return_is_recalled_turn_by_turn():
    game = RecallingGame([(1, "One?"), (40, "Two?"), (80, "Three?")], 3, reply="12")
    assert game.asked == ["One?", "Two?", "Three?"]
    assert game.earlier == [(False, "One?"), (True, "12"), (False, "Two?"), (True, "12")]


class InterruptingGame(RecallingGame):
    async def run(self, *args):
        self.chat.read()
        self.chat.say("hello")
        await super().run(*args)


def test_a_question_that_the_bot_interrupted_is_answered_whole():
    rows = [Row(False, "Hi", True), Row(False, "Where do ", False)]
    game = InterruptingGame([(1, "you live?\n")], 3, rows=rows, lines=[Line(False, "Hi", True)])
    assert game.asked == ["Where do you live?"]
    assert game.earlier == [(False, "Hi"), (True, "hello")]


def test_a_restarted_bot_answers_only_what_came_after_its_last_line():
    rows = [Row(False, "One?", False, closed=True), Row(True, "1", True), Row(False, "Two?", False)]
    lines = [Line(False, "One?", True), Line(True, "1", True), Line(False, "Two?")]
    game = RecallingGame([], 3, rows=rows, lines=lines)
    assert game.asked == ["Two?"]
    assert game.earlier == [(False, "One?"), (True, "1")]
