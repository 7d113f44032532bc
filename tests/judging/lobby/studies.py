"""Open studies for tests, with time that passes only when a test says so."""

import re
from datetime import timedelta
from math import inf
from unittest.mock import patch

from contest import clock
from contest.models import Participant, Role
from contest.people import add_participants
from judging.design.changes import configure_study, create_study
from judging.design.opening import open_study
from judging.lobby import actions, lesson
from judging.lobby import tick as ticking
from judging.lobby.conditions import Assignment
from judging.lobby.identity import Identity
from judging.lobby.joining import join
from tests.factories import make_organiser, run_out_of_time, type_lines

CHAT = [(0, "Are you there?"), (1, "I am")]


def make_study(organiser=None, *, programs=("Program",), engine="megahal", contest=None, **choices):
    organiser = organiser or make_organiser()
    rules = {"name": "Test study", "format_key": "three-party"} | (contest or {})
    study = create_study(organiser, **rules)
    configure_study(study, organiser, **{"games": 2} | choices)
    for program in add_participants(
        study.contest, organiser, Role.PROGRAM, programs, engine=engine
    ):
        connect(program)
    open_study(study.contest, organiser)
    return study


def connect(participant):
    later = clock.now() + timedelta(days=1)
    Participant.objects.filter(pk=participant.pk).update(connected_until=later)


def arrive(study, recruitment_id="", *, ready=True, condition=None):
    assignment = condition and Assignment(condition, chose_by_link=True)
    member = join(
        study,
        Identity(recruitment_id),
        study.wording_for("").version,
        "192.0.2.1",
        assignment=assignment,
    )
    connect(member.participant)
    if ready:
        actions.enter_lobby(member)
    return member


def tick(study, seconds=0, after=None):
    """What the lobby does when it looks this many seconds after a moment, by default now."""
    study.refresh_from_db()
    with patch.object(ticking, "BUDGET_SECONDS", inf):
        ticking.tick(study, (after or clock.now()) + timedelta(seconds=seconds))


def fresh(member):
    member.refresh_from_db()
    return member


def start_a_game(study, *ids):
    """Two arrive and are paired. Returns the judge, then the other."""
    pair = [arrive(study, one) for one in ids or ("", "")]
    tick(study)
    pair.sort(key=lambda member: not fresh(member).is_judging)
    return pair


def chat_in(game, script=CHAT):
    for conversation in game.pairing.conversations.all():
        type_lines(conversation, script)


def time_runs_out(study):
    run_out_of_time(study.contest)
    tick(study)


def pick_the_human(judge):
    conversations = fresh(judge).game.pairing.conversations.exclude(partner__role="program")
    actions.judge_game(judge, judge.games_begun, [one.side for one in conversations], 80, "Warm.")


def play_a_game(study, *ids):
    judge, witness = start_a_game(study, *ids)
    chat_in(judge.game)
    time_runs_out(study)
    pick_the_human(judge)
    return fresh(judge), fresh(witness)


def make_class(organiser=None, **choices):
    study = make_study(organiser, classroom=True, games=4, programs=["Hal"], **choices)
    study.contest.refresh_from_db()
    return study


def with_a_vote(voters=3):
    study = make_class()
    judge, witness = play_a_game(study)
    others = [arrive(study, ready=False) for _ in range(voters)]
    lesson.show_score(study, None)
    lesson.open_vote(study, None, 1)
    return study, judge, witness, [fresh(one) for one in others]


def answer(client, member, **answers):
    """Through the person's page, as it is now."""
    link = member.participant.get_absolute_url()
    return client.post(link, hidden_fields(client.get(link)) | answers_as_posted(answers))


def hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))


def answers_as_posted(answers):
    return {"action": "answer"} | {f"answer-{name}": value for name, value in answers.items()}


def answers_of(member):
    return {response.wording: response.value for response in member.responses.all()}
