"""What happens to rounds as time passes. Any server may call this, at any time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import announce_change, changing
from contest.write_lock import turn_to_write
from judging.models import Round

# Keys that were in flight when the time ran out still count.
CLOSING_TIME = timedelta(seconds=1.8)

OUTAGE = timedelta(seconds=1.5)
TIME_TO_RECONNECT = timedelta(seconds=2)


def keep_time(since: datetime, until: datetime) -> None:
    """Gives back time lost to an outage, and closes rounds that have run out.

    Keys could flow through the calling server from `since` to `until`. Only that is judged, and
    not how late this call comes, so a busy server is not taken for one that is down.
    """
    ticking = Round.objects.filter(watched_at__isnull=False, time_left=None)
    may_be_due = Q(watched_at__lt=since) | Q(ends_at__lte=until)
    for round_ in ticking.filter(may_be_due).select_related("contest"):
        assert round_.watched_at and round_.ends_at
        gap = since - round_.watched_at
        # Another server got there first.
        with suppress(UserError):
            if gap > OUTAGE and round_.ends_at > round_.watched_at:
                _give_back(round_, gap + TIME_TO_RECONNECT, until)
            elif until >= max(round_.ends_at + CLOSING_TIME, since + TIME_TO_RECONNECT):
                _close(round_)
    # An update takes SQLite's write lock even if it finds no row.
    if ticking.exists():
        with turn_to_write():
            ticking.filter(watched_at__lt=until).update(watched_at=until)


def _give_back(round_: Round, lost: timedelta, until: datetime) -> None:
    with _changing(round_, Action.GAVE_BACK_TIME, seconds=round(lost.total_seconds(), 1)) as row:
        if not row.update(ends_at=F("ends_at") + lost, watched_at=until):
            raise UserError(f"{round_} already has its time back.")


def _close(round_: Round) -> None:
    with _changing(round_, Action.CLOSED_ROUND) as row:
        if not row.update(closed_at=clock.now(), watched_at=None):
            raise UserError(f"{round_} is already closed.")


@contextmanager
def _changing(round_: Round, action: Action, seconds: float = 0) -> Iterator[QuerySet[Round]]:
    """Yields its row, unless that has changed since it was read. A trial leaves no audit event."""
    row = Round.objects.filter(pk=round_.pk, ends_at=round_.ends_at, closed_at=None, time_left=None)
    if round_.contest:
        with changing(round_.contest, None, action, round=round_.number) as event:
            event.details |= {"seconds": seconds} if seconds else {}
            yield row
    else:
        assert round_.trial
        with transaction.atomic():
            announce_change(round_.trial.entry.contest)
            yield row
