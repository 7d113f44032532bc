"""Holding a round, and giving it more time."""

from datetime import timedelta

from django.utils import timezone

from bots.errors import UserError
from contest.changes import changing
from contest.models import Contest, Stage
from judging.models import Round

EXTENSION = timedelta(minutes=1)
RESUMED = "resumed a round"


def pause_round(contest: Contest, number: int, actor: object) -> None:
    with changing(contest, actor, "paused a round", during=Stage.PLAYING, round=number):
        round_, now = _running(contest, number), timezone.now()
        if not round_.ends_at or round_.ends_at <= now:
            raise UserError(f"{round_} has already stopped.")
        round_.time_left, round_.ends_at = round_.ends_at - now, now
        round_.save(update_fields=["time_left", "ends_at"])


def resume_round(contest: Contest, number: int, actor: object) -> None:
    with changing(contest, actor, RESUMED, during=Stage.PLAYING, round=number):
        round_ = _running(contest, number)
        if round_.time_left is None:
            raise UserError(f"{round_} is not paused.")
        round_.watched_at = timezone.now()
        round_.ends_at = round_.watched_at + round_.time_left
        round_.time_left = None
        round_.save(update_fields=["time_left", "ends_at", "watched_at"])


def extend_round(contest: Contest, number: int, actor: object) -> None:
    with changing(contest, actor, "extended a round", during=Stage.PLAYING) as details:
        details.update(round=number, seconds=EXTENSION.seconds)
        round_ = _running(contest, number)
        assert round_.ends_at
        if round_.time_left is None:
            round_.ends_at = max(round_.ends_at, timezone.now()) + EXTENSION
        else:
            round_.time_left += EXTENSION
        round_.save(update_fields=["time_left", "ends_at"])


def _running(contest: Contest, number: int) -> Round:
    round_ = contest.rounds.filter(number=number).exclude(watched_at=None).first()
    if round_ is None:
        raise UserError(f"Round {number} is not running.")
    return round_
