"""Who is keeping the other side waiting.

It is worked out from what each side has been shown and from nothing else, so acting on it tells a
judge nothing that they had not seen for themselves.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from contest.models import Contest
from judging.models import Author, Conversation, Edit


class Silence(NamedTuple):
    since: datetime
    round_id: int
    participant_id: int


class _Pane(NamedTuple):
    pk: int
    partner_id: int
    judges_last_ms: int
    partners_last_ms: int


def silences(contest: Contest, begun_before: datetime, now: datetime) -> list[Silence]:
    """In the rounds that are running, the longest first.

    A silence begins with the first key, or whole message, that goes unanswered. A judge owes the
    first word.
    """
    shown = Edit.objects.filter(late=False)
    if contest.whole_messages:
        shown = shown.filter(ends_line=True)

    def last(author: Author) -> Subquery:
        edits = shown.filter(conversation=OuterRef("pk"), author=author)
        return Subquery(edits.order_by("-seq").values("received_ms")[:1])

    rows = Conversation.objects.filter(
        pairing__round__contest=contest,
        pairing__round__watched_at__isnull=False,
        pairing__round__started_at__lt=begun_before,
        pairing__round__ends_at__gt=now,
        pairing__void_reason="",
    ).values_list(
        "pairing__round",
        "pairing__judge",
        "pairing__round__started_at",
        "pk",
        "partner",
        last(Author.JUDGE),
        last(Author.PARTNER),
    )
    tables = defaultdict(list)
    for round_id, judge_id, started_at, pk, partner_id, judges_ms, partners_ms in rows:
        pane = _Pane(pk, partner_id, judges_ms or 0, partners_ms or 0)
        tables[round_id, judge_id, started_at].append(pane)
    return sorted(
        Silence(since, round_id, participant_id)
        for (round_id, judge_id, started_at), panes in tables.items()
        for participant_id, since in _at_table(shown, judge_id, started_at, panes, begun_before)
        if since < begun_before
    )


def _at_table(
    shown: QuerySet[Edit],
    judge_id: int,
    started_at: datetime,
    panes: list[_Pane],
    begun_before: datetime,
) -> Iterator[tuple[int, datetime]]:
    def first_after(pane: _Pane, author: Author, after_ms: int) -> datetime:
        edits = shown.filter(conversation=pane.pk, author=author, received_ms__gt=after_ms)
        return _moment(edits.order_by("seq").values_list("received_ms", flat=True)[0])

    for pane in panes:
        last_ms = pane.partners_last_ms
        if last_ms < pane.judges_last_ms and _moment(last_ms) < begun_before:
            yield pane.partner_id, first_after(pane, Author.JUDGE, last_ms)
    last_ms = max(pane.judges_last_ms for pane in panes)
    answered = [pane for pane in panes if pane.partners_last_ms > last_ms]
    if not last_ms:
        yield judge_id, started_at
    elif answered and _moment(last_ms) < begun_before:
        yield judge_id, min(first_after(pane, Author.PARTNER, last_ms) for pane in answered)


def _moment(unix_ms: int) -> datetime:
    return datetime.fromtimestamp(unix_ms / 1000, UTC)
