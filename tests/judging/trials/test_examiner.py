import pytest
from django.utils import timezone

from contest.models import Role, Trial
from contest.people import add_participants
from judging.selection import asking
from judging.selection.lists import parse_questions
from judging.selection.overview import overview_of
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
    assert "no model yet" in overview_of(contest.selection)["entrants"][1].problem
