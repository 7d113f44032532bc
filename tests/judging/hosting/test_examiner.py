import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.utils import timezone

from benchmarks.typist.simulated_clock import SimulatedLoop
from bots import terminal
from bots.chat import Chat
from bots.function import FunctionBot
from bots.protocol import EndLine, Message, Open
from contest.models import Role
from contest.people import add_participants
from judging.hosting import examiner
from judging.models import Trial
from judging.selection import asking
from judging.selection.lists import parse_questions
from judging.selection.overview import overview_of
from tests.browser.programs import in_background
from tests.factories import make_contest
from tests.services import wait_until


@pytest.mark.once
def test_a_selection_outlives_its_host_and_gives_a_broken_entry_no_zeros(
    server, start_process, organiser, fake_model
):
    contest = make_contest(organiser, engine="eliza", draw=False)
    add_participants(contest, organiser, Role.PROGRAM, ["No model"], engine="llm")
    things = ["tea", "rain", "jazz"]
    listed = parse_questions("\n".join(f"Do you like {thing}?" for thing in things))
    asking.set_questions(contest, organiser, listed, 30)
    asking.ask_entrants(contest.selection, organiser)
    answers = asking.answers_of(contest.selection).order_by("question__number")

    host = start_process("bots", "--server", server.url)
    wait_until(answers.exists)
    host.kill()
    host.wait()
    # As if its lease had run out.
    Trial.objects.update(examined_until=timezone.now())
    start_process("bots", "--server", server.url)
    wait_until(lambda: not asking.is_asking(contest.selection))

    assert all(thing in answer.text for thing, answer in zip(things, answers, strict=True))
    assert (
        "no model yet"
        in overview_of(contest.selection.contest, contest.selection)["entrants"][1].problem
    )


@pytest.mark.once
@pytest.mark.parametrize("whole_messages", [False, True])
def test_an_outside_function_is_timed_and_scored_without_the_typist(
    server, organiser, monkeypatch, whole_messages
):
    monkeypatch.setattr(examiner, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(examiner, "QUIET_BETWEEN_MESSAGES", 0.2)
    monkeypatch.setattr(examiner, "KEYS_A_SECOND", 1_000)
    monkeypatch.setattr(terminal, "play", Mock(side_effect=AssertionError("the typist was used")))
    contest = make_contest(organiser, draw=False, whole_messages=whole_messages)
    entry = contest.participants.get(role=Role.PROGRAM)
    asking.set_questions(contest, organiser, parse_questions("Well?"), 10)
    answer = ("a long answer " * 17).strip()
    link, bot = server.url + entry.get_absolute_url(), FunctionBot(lambda said: answer)
    with in_background(terminal.seat_bot(link, bot, lambda news: None)):
        asking.ask_entrants(contest.selection, organiser)
        with in_background(examiner.examine_entries(server.url)):
            wait_until(lambda: not asking.is_asking(contest.selection))
    assert entry.answers.get().text == answer


def examine_with_a_delay(monkeypatch, delay, engine="", begins_after=None):
    """Returns the calls that stored its answers. The first comes whole, after the delay."""
    questions = [SimpleNamespace(text=text) for text in ("Slow?", "Quick?")]
    store = Mock(still_to_ask=lambda trial: (questions, 60))
    monkeypatch.setattr(examiner, "asking", store)
    monkeypatch.setattr(examiner, "_query", lambda call, *given: asyncio.sleep(0, call(*given)))
    monkeypatch.setattr(examiner.Interview, "_entry", lambda self: Mock(is_connected=True))
    monkeypatch.setattr(examiner.Interview, "_appearance", lambda self: Mock(fault=""))
    monkeypatch.setattr(examiner.Interview, "_latest_edit", lambda self: saved[-1])
    monkeypatch.setattr(examiner, "conclude", store.conclude)
    saved = [None]

    def answer(edit):
        if isinstance(edit, EndLine):
            question = chat.screen.lines[-1].text
            wait = delay if question == "Slow?" else 5
            later = asyncio.get_running_loop().call_later
            later(wait, chat.receive, Message("c", 1, f"To {question}"))
            if begins_after:
                later(min(begins_after, wait), saved.append, Mock(ends_line=False))
                later(wait + 0.1, saved.append, Mock(ends_line=True))

    chat = Chat(Open("c", None, bool(begins_after), 0, 0, 0, []), answer)
    with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
        runner.run(examiner._examine(Mock(entry=Mock(engine=engine)), chat))
    return store


@pytest.mark.parametrize(
    ("delay", "begins_after", "recorded"),
    [
        (59, None, ["To Slow?", "To Quick?"]),
        (61, None, ["", "To Quick?"]),
        (125, None, [""]),
        (90, 10, ["To Slow?", "To Quick?"]),
        (90, 65, ["", "To Quick?"]),
    ],
)
def test_an_answer_is_timed_from_its_first_key_and_never_taken_for_the_next(
    delay, begins_after, recorded, monkeypatch
):
    """After no answer at all, the rest is left for a new conversation."""
    store = examine_with_a_delay(monkeypatch, delay, begins_after=begins_after)
    assert [call.args[2] for call in store.record_answer.call_args_list] == recorded
    store.finish_part.assert_called_once()


@pytest.mark.parametrize("delay", [61, 10_000])
def test_a_model_that_hangs_gets_a_cause_and_no_zero(delay, monkeypatch):
    store = examine_with_a_delay(monkeypatch, delay, engine="llm")
    store.record_answer.assert_not_called()
    assert "timed out" in store.conclude.call_args.args[2]
