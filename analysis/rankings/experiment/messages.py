"""How many messages each side of a conversation sent."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from bots.teletype import edited
from judging.keys import log
from judging.models import Conversation, Pairing

CONVERSATIONS_AT_ONCE = 200
FIELDS = ("seq", "at", "deleted", "text", "ends_line", "late")

MessageCounts = Counter[tuple[str, int]]
"""By the conversation's key and the `Author`."""


def message_counts(pairings: QuerySet[Pairing]) -> MessageCounts:
    panes = Conversation.objects.filter(pairing__in=pairings)
    rows = panes.values_list("pk", "key", "pairing__round__rules__whole_messages")
    described = {pk: (key, whole_messages) for pk, key, whole_messages in rows}
    ids, counts = list(described), MessageCounts()
    for start in range(0, len(ids), CONVERSATIONS_AT_ONCE):
        streams = log.read_columns(ids[start : start + CONVERSATIONS_AT_ONCE], FIELDS)
        for (pk, author), columns in streams.items():
            key, whole_messages = described[pk]
            counts[key, author] = _messages_in(zip(*columns.values(), strict=True), whole_messages)
    return counts


def _messages_in(edits: Iterable[tuple[Any, ...]], whole_messages: bool) -> int:
    """Lines that their reader saw, and that are not blank. Key by key, the last need not end."""
    sent, line = 0, ""
    for _, at, deleted, text, ends_line, late in edits:
        if late:
            continue
        if ends_line:
            sent, line = sent + bool(line.strip()), ""
        else:
            line = edited(line, at, deleted, text)
    return sent + bool(line.strip() and not whole_messages)
