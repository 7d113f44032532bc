"""Which habits a contest's programs are given, and the organiser's say in that."""

from collections.abc import Sequence
from dataclasses import asdict

from bots.errors import UserError
from bots.typist.habits import Habits, brisk_habits, fitted_habits
from bots.typist.pooling import drawn_towards
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest
from judging.models import Round, RoundTyping, TypingPool


def habits_of(contest: Contest) -> Habits:
    """For the next round: the same for every program, whatever its condition."""
    pool = TypingPool.objects.filter(contest=contest).first() or TypingPool()
    if pool.frozen:
        return Habits(**pool.frozen)
    return brisk_habits() if contest.is_demo else drawn_towards(fitted_habits(), pool.totals)


def is_frozen(contest: Contest) -> bool:
    return TypingPool.objects.filter(contest=contest, frozen__isnull=False).exists()


def fix_habits_for(rounds: Sequence[Round]) -> None:
    """They are of one contest, or of a trial, in which only the words matter."""
    contest = rounds[0].contest
    habits = asdict(habits_of(contest) if contest else brisk_habits())
    RoundTyping.objects.bulk_create(
        [RoundTyping(round=one, habits=habits, awaits_pooling=bool(contest)) for one in rounds],
        update_conflicts=True,
        unique_fields=["round"],
        update_fields=["habits", "awaits_pooling"],
    )


def freeze_habits(contest: Contest, actor: Actor, habits: Habits) -> None:
    with changing(contest, actor, Action.FROZE_TYPIST, conversations=habits.conversations):
        _require(contest, frozen=False)
        TypingPool.objects.update_or_create(contest=contest, defaults={"frozen": asdict(habits)})


def unfreeze_habits(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.UNFROZE_TYPIST):
        _require(contest, frozen=True)
        TypingPool.objects.filter(contest=contest).update(frozen=None)


def _require(contest: Contest, frozen: bool) -> None:
    if contest.is_locked:
        raise UserError(f"The {contest.kind.noun} is over, so there is nothing left to type.")
    if is_frozen(contest) != frozen:
        raise UserError("The figures are not frozen." if frozen else "They are frozen already.")
