"""Locking a contest, revealing who was who, and going back to setting up."""

from bots.errors import UserError
from contest.audit.actions import Action
from contest.bulk_rows import delete_rows
from contest.changes import Actor, changing
from contest.contests import move_to_stage
from contest.models import Contest, Stage, Status
from contest.people import delete_participant
from contest.wording import listed
from judging.models import Game, Member
from judging.rounds.pacing import current_round
from judging.rounds.voiding import rounds_begun


def lock_contest(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.LOCKED_CONTEST, during=Stage.PLAYING):
        if Member.objects.filter(study__contest=contest, ending="").exists():
            raise UserError("People are still taking part. Wait for them, or end it for everyone.")
        if Game.objects.filter(study__contest=contest, is_settled=False).exists():
            raise UserError("The last game is closing. Try again in a moment.")
        if round_ := current_round(contest):
            raise UserError(f"{round_} has not been played to its end.")
        move_to_stage(contest, Stage.LOCKED)


def unlock_contest(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.UNLOCKED_CONTEST, during=Stage.LOCKED):
        move_to_stage(contest, Stage.PLAYING)


def reveal_contest(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.REVEALED_RESULT, during=Stage.LOCKED):
        move_to_stage(contest, Stage.REVEALED)


def discard_schedule(contest: Contest, actor: Actor) -> str:
    """Returns what the organiser should know: anyone who had left is on the list again."""
    with changing(contest, actor, Action.DISCARDED_SCHEDULE, during=Stage.PLAYING):
        if rounds_begun(contest).exists():
            raise UserError("A round has started, so the schedule stays.")
        if Member.objects.filter(study__contest=contest).exists():
            raise UserError("Someone has joined, so the study stays as it is.")
        delete_rows(contest.rounds.all())
        for erased in contest.participants.filter(status=Status.ERASED):
            delete_participant(erased)
        absentees = contest.participants.filter(status=Status.LEFT)
        names = [str(one) for one in absentees]
        absentees.update(status=Status.IN, replaced_by=None)
        move_to_stage(contest, Stage.SETUP)
    if not names:
        return ""
    return f"Back on the list, after leaving: {listed(names)}. Remove anyone who will not play."
