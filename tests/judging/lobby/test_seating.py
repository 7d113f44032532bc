from collections import Counter

import pytest

from contest import clock
from contest.audit.actions import Action
from contest.models import Contest
from judging.lobby import seating
from judging.lobby import tick as ticking
from judging.models import RoundTyping
from tests.factories import run_out_of_time
from tests.judging.lobby.studies import arrive, fresh, make_study, start_a_game, tick

pytestmark = pytest.mark.django_db


def tables_of(study):
    return [
        (game.pairing.judge.name, {one.partner.name for one in game.pairing.conversations.all()})
        for game in study.games.order_by("round__number")
    ]


def test_games_that_start_together_are_those_that_would_start_one_by_one(organiser, monkeypatch):
    studies = []
    for at_once in (4, 1):
        monkeypatch.setattr(seating, "GAMES_AT_ONCE", at_once)
        studies.append(study := make_study(organiser, programs=("One", "Two", "Three")))
        Contest.objects.update(seed=7)
        for _ in range(13):
            arrive(study)
        tick(study)
    together, one_by_one = studies
    assert tables_of(together) == tables_of(one_by_one)

    events = together.contest.audit_events.filter(action=Action.STARTED_GAME.code)
    assert [event.details["round"] for event in events] == [1, 2, 3, 4, 5, 6]
    assert RoundTyping.objects.filter(round__contest=together.contest).count() == 6
    assert together.contest.rounds.exclude(ends_at=None).count() == 6
    steps = Counter(together.members.values_list("step", "games_begun", "games_as_judge"))
    assert steps == {("chat", 1, 1): 6, ("chat", 1, 0): 6, ("wait", 0, 0): 1}


def test_people_are_paired_though_ending_games_takes_all_the_time(organiser, monkeypatch):
    study = make_study(organiser)
    start_a_game(study), start_a_game(study)
    run_out_of_time(study.contest)
    newcomers = [arrive(study), arrive(study)]
    monkeypatch.setattr(ticking, "BUDGET_SECONDS", -1)
    ticking.tick(study, clock.now())
    assert study.members.filter(step="verdict").count() == 1
    assert [fresh(one).step for one in newcomers] == ["chat", "chat"]
