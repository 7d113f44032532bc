"""Starting a round, holding it, giving it more time, and ending it."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Least

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest, Participant, Role, Stage, Status
from judging.models import Round
from judging.typists.habits import fix_habits_for

EXTENSION = timedelta(minutes=1)


def current_round(contest: Contest) -> Round | None:
    """The round that is running or comes next."""
    return contest.rounds.filter(closed_at=None).select_related("rules").first()


def start_round(contest: Contest, number: int, actor: Actor) -> None:
    with changing(contest, actor, Action.STARTED_ROUND, during=Stage.PLAYING, round=number):
        round_ = current_round(contest)
        if round_ is None or round_.number != number or round_.started_at:
            raise UserError(f"Round {number} is not the next to start.")
        start_clocks([round_])


def start_clocks(rounds: Sequence[Round]) -> None:
    """They are of one contest, and have the same rules."""
    now, length = clock.now(), timedelta(seconds=rounds[0].rules.round_seconds)
    rows = Round.objects.filter(pk__in=[one.pk for one in rounds])
    rows.update(started_at=now, watched_at=now, ends_at=now + length)
    fix_habits_for(rounds)


def stop_clock(rounds: QuerySet[Round]) -> bool:
    """Typing stops now, and they close as if their time had run out. False if none was running."""
    now = clock.now()
    with_time_left = rounds.filter(Q(ends_at__gt=now) | Q(time_left__isnull=False))
    return bool(
        with_time_left.update(ends_at=Least("ends_at", Value(now)), time_left=None, watched_at=now)
    )


def end_round(contest: Contest, number: int, actor: Actor) -> None:
    with changing(contest, actor, Action.ENDED_ROUND_EARLY, during=Stage.PLAYING, round=number):
        if not stop_clock(contest.rounds.filter(number=number)):
            raise UserError(f"Round {number} is not running.")


def may_end_early(participant: Participant) -> bool:
    """A judge may, when no organiser is pacing the contest and no other judge would be cut off."""
    contest = participant.contest
    return (
        participant.role == Role.JUDGE
        and contest.self_paced
        and contest.participants.filter(role=Role.JUDGE, status=Status.IN).count() == 1
    )


def pause_round(contest: Contest, number: int, actor: Actor) -> None:
    with changing(contest, actor, Action.PAUSED_ROUND, during=Stage.PLAYING, round=number):
        round_, now = _running(contest, number), clock.now()
        if not round_.ends_at or round_.ends_at <= now:
            raise UserError(f"{round_} has already stopped.")
        round_.time_left, round_.ends_at = round_.ends_at - now, now
        round_.save(update_fields=["time_left", "ends_at"])


def resume_round(contest: Contest, number: int, actor: Actor) -> None:
    with changing(contest, actor, Action.RESUMED_ROUND, during=Stage.PLAYING, round=number):
        round_ = _running(contest, number)
        if round_.time_left is None:
            raise UserError(f"{round_} is not paused.")
        round_.watched_at = clock.now()
        round_.ends_at = round_.watched_at + round_.time_left
        round_.time_left = None
        round_.save(update_fields=["time_left", "ends_at", "watched_at"])


def extend_round(contest: Contest, number: int, actor: Actor) -> None:
    with changing(contest, actor, Action.EXTENDED_ROUND, during=Stage.PLAYING) as event:
        event.details.update(round=number, seconds=EXTENSION.seconds)
        round_ = _running(contest, number)
        assert round_.ends_at
        if round_.time_left is None:
            round_.ends_at = max(round_.ends_at, clock.now()) + EXTENSION
        else:
            round_.time_left += EXTENSION
        round_.save(update_fields=["time_left", "ends_at"])


def _running(contest: Contest, number: int) -> Round:
    round_ = contest.rounds.filter(number=number).exclude(watched_at=None).first()
    if round_ is None:
        raise UserError(f"Round {number} is not running.")
    return round_
