"""The frame round every change to a contest: check, transaction, audit row, notify."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db import connection, transaction
from django.dispatch import Signal

from bots.errors import UserError
from contest.audit.actions import Action
from contest.models import AuditEvent, Contest, Participant, Stage
from contest.prepared import reread
from contest.write_lock import transaction_in_turn

Actor = User | AnonymousUser | Participant | None
"""None for what Parlour does by itself."""

contest_changed = Signal()
"""Sent after commit. It only saves time: other processes see `Contest.revision` rise."""

_RAISE_REVISION = f"UPDATE {Contest._meta.db_table} SET revision = revision + 1 WHERE id = %s"

WRONG_STAGE = {
    Stage.SETUP: "{kind.not_begun}",
    Stage.PLAYING: "That cannot be done while the {kind.noun} is in play.",
    Stage.LOCKED: "The {kind.noun} is locked.",
    Stage.REVEALED: "The {kind.noun} is over, and its result has been revealed.",
}


def why_not_now(contest: Contest) -> str:
    return WRONG_STAGE[Stage(contest.stage)].format(kind=contest.kind)


def announce_change(contest: Contest) -> None:
    """For a change that live pages must see, and that is too slight for the audit log."""
    with connection.cursor() as cursor:
        cursor.execute(_RAISE_REVISION, [contest.pk])
    transaction.on_commit(lambda: contest_changed.send(sender=Contest))


@contextmanager
def holding(contest: Contest, during: Stage | None = None) -> Iterator[None]:
    """Holds the contest's row and reads it afresh, so that checks inside stay true."""
    with transaction_in_turn():
        announce_change(contest)
        reread(contest)
        if during and contest.stage != during:
            raise UserError(why_not_now(contest))
        yield


@contextmanager
def changing(
    contest: Contest,
    actor: Actor,
    action: Action,
    *,
    during: Stage | None = None,
    about: Iterable[Participant] = (),
    note: str = "",
    **details: Any,
) -> Iterator[AuditEvent]:
    """As `holding`, with an audit row, which it yields to be added to."""
    event = AuditEvent(
        contest=contest,
        action=action.code,
        user=actor if isinstance(actor, User) else None,
        player=actor if isinstance(actor, Participant) else None,
        about=[one.pk for one in about],
        details=details,
        note=note,
    )
    with holding(contest, during):
        yield event
        event.save()
