"""A person's way through a study. All but the first are called with the contest's row held."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from bots.protocol import Step
from contest.changes import changing
from judging.models import Ending, Member
from judging.models.study import OWED_IN_FULL

LOBBY = "the lobby"
"""Who the audit log names for what happens by itself."""


@contextmanager
def changing_member(member: Member, actor: object, action: str) -> Iterator[dict[str, Any]]:
    """As `changing`, with the member read afresh."""
    about: dict[str, Any] = {} if actor is member else {"name": member.participant.name}
    with changing(member.study.contest, actor, action, **about) as details:
        member.refresh_from_db()
        yield details


def move(member: Member, step: Step) -> None:
    member.step, member.since, member.is_warned = step, timezone.now(), False
    member.save()


def move_on(member: Member) -> None:
    """To whatever follows a game."""
    if member.games_begun >= member.study.games_each:
        bring_to_an_end(member, Ending.FINISHED)
    elif member.consents.filter(wording=member.study.wording).exists():
        move(member, "ready")
    else:
        move(member, "consent")


def bring_to_an_end(member: Member, ending: Ending) -> None:
    if not member.ending:
        member.ending, member.ended_at = ending, timezone.now()
        move(member, "questions" if member.study.questions and ending in OWED_IN_FULL else "done")
