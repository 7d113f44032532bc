"""The frame round every change to a contest: check, transaction, audit row, notify."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from bots.errors import UserError
from contest.models import Contest, Stage

contest_changed = Signal()
"""Sent after commit. It only saves time: other processes see `Contest.revision` rise."""

WRONG_STAGE = {
    Stage.SETUP: "The schedule has not been drawn yet.",
    Stage.PLAYING: "That cannot be done while the contest is in play.",
    Stage.LOCKED: "The contest is locked.",
    Stage.REVEALED: "The contest is over, and its result has been revealed.",
}


def announce_change(contest: Contest) -> None:
    """For a change that live pages must see, and that is too slight for the audit log."""
    Contest.objects.filter(pk=contest.pk).update(revision=F("revision") + 1)
    transaction.on_commit(lambda: contest_changed.send(sender=Contest))


@contextmanager
def changing(
    contest: Contest, actor: object, action: str, *, during: Stage | None = None, **details: Any
) -> Iterator[dict[str, Any]]:
    """Holds the contest's row, so that checks inside stay true. Yields the audit row's details."""
    with transaction.atomic():
        announce_change(contest)
        contest.refresh_from_db()
        if during and contest.stage != during:
            raise UserError(WRONG_STAGE[Stage(contest.stage)])
        yield details
        contest.audit_events.create(actor=str(actor), action=action, details=details)
