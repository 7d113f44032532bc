"""The log of edits: appending to it, and reading it back. Both skip the ORM's objects for speed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from django.db import connection

from judging.models import Edit

Stream = tuple[int, int]
"""One party's edits in one conversation: the conversation's row id, and the author."""


class LoggedEdit(NamedTuple):
    conversation_id: int
    author: int
    seq: int
    at: int
    deleted: int
    text: str
    ends_line: bool
    sent_ms: int
    typed_ms: int
    received_ms: int
    late: bool


_INSERT = f"INSERT INTO {Edit._meta.db_table} ({', '.join(LoggedEdit._fields)}) VALUES "
_ROW = f"({','.join(['%s'] * len(LoggedEdit._fields))})"


def append(edits: Sequence[LoggedEdit]) -> None:
    """One statement and so one commit. An edit that is already there is left as it is."""
    statement = f"{_INSERT}{','.join([_ROW] * len(edits))} ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor:
        cursor.execute(statement, list(chain.from_iterable(edits)))


def read(conversation_ids: Collection[int]) -> defaultdict[Stream, list[LoggedEdit]]:
    rows = Edit.objects.filter(conversation__in=conversation_ids).order_by(*LoggedEdit._fields[:3])
    streams = defaultdict(list)
    for row in rows.values_list(*LoggedEdit._fields):
        streams[row[:2]].append(LoggedEdit._make(row))
    return streams
