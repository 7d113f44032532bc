from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import changing
from contest.contests import create_contest, delete_contest
from contest.kinds import SCHEDULE
from contest.models import Contest, Role, Stage, new_token
from contest.people import add_participants
from judging.demo.guests import guests
from judging.schedule.drawing import draw_schedule

# Three-party, which asks for a verdict and no ranking, but key by key.
RULES = {"format_key": "three-party", "whole_messages": False, "round_seconds": 180}
GAMES_KEPT = 10


def games_of(visitor: User) -> QuerySet[Contest]:
    """The latest first."""
    return visitor.contests.filter(is_demo=True).order_by("-pk")


def is_unplayed(game: Contest) -> bool:
    """And fit to be played: one that asks for a ballot would keep its player from the reveal."""
    has_begun = game.rounds.exclude(started_at=None).exists()
    return game.stage == Stage.PLAYING and not has_begun and not game.format.ballot


@transaction.atomic
def unplayed_game(visitor: User) -> Contest:
    game = games_of(visitor).first()
    if game and is_unplayed(game) and not game.has_simulated_people:
        return game
    if guests().contains(visitor):
        for old in games_of(visitor)[GAMES_KEPT - 1 :]:
            # An annotation study may need it.
            with suppress(UserError):
                delete_contest(old)
    game = create_contest(
        visitor, SCHEDULE, name="Demo contest", self_paced=True, is_demo=True, **RULES
    )
    add_participants(game, visitor, Role.JUDGE, ["Demo judge"])
    add_participants(game, visitor, Role.CONFEDERATE, ["Demo confederate"])
    add_participants(game, visitor, Role.PROGRAM, ["MegaHAL"], engine="megahal")
    draw_schedule(game, visitor)
    return game


@transaction.atomic
def game_with_stand_in(visitor: User) -> Contest:
    game = unplayed_game(visitor)
    with changing(game, visitor, Action.SEATED_SIMULATED_CONFEDERATE):
        game.participants.filter(role=Role.CONFEDERATE).update(
            name="Stand-in", engine="stand-in", simulated=True, token=new_token()
        )
    return game
