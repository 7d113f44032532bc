"""The log of edits: appending to it, and reading it back. Both skip the ORM's objects for speed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from django.db import connection
from msgspec import json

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
    composing: bool = False


_FIELDS = LoggedEdit._fields[2:]
_FLAGS = {"ends_line", "late", "composing"}
_TABLE = Edit._meta.db_table
_COLUMNS = ", ".join(LoggedEdit._fields)
_ROW = f"({','.join(['%s'] * len(LoggedEdit._fields))})"
_FROM_JSON = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(len(LoggedEdit._fields)))


def append(edits: Sequence[LoggedEdit]) -> None:
    """One statement, so all are saved or none."""
    values: list[Any]
    if connection.vendor == "sqlite":
        # Binding each value would hold the interpreter's lock, and so the relay, for far longer.
        rows, values = f"SELECT {_FROM_JSON} FROM json_each(%s)", [json.encode(edits).decode()]
    else:
        rows, values = f"VALUES {','.join([_ROW] * len(edits))}", list(chain.from_iterable(edits))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_TABLE} ({_COLUMNS}) {rows}", values)


def probe() -> None:
    """Raises if the database is away."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def read(conversation_ids: Collection[int]) -> defaultdict[Stream, list[LoggedEdit]]:
    streams = defaultdict(list)
    for stream, columns in read_columns(conversation_ids).items():
        rows = zip(*map(repeat, stream), *columns.values(), strict=False)
        streams[stream] = list(map(LoggedEdit._make, rows))
    return streams


def read_columns(
    conversation_ids: Collection[int], fields: Sequence[str] = _FIELDS
) -> dict[Stream, dict[str, list[Any]]]:
    """Each stream's edits in order, as a list for each field. `seq` must be among them.

    Fetching a column as one JSON array takes a fraction of the time that its rows would.
    """
    if not conversation_ids:
        return {}
    statement = f"""
        SELECT conversation_id, author, {_arrays(fields)} FROM {_TABLE}
        WHERE conversation_id IN ({",".join(["%s"] * len(conversation_ids))})
        GROUP BY conversation_id, author ORDER BY conversation_id, author
    """
    with connection.cursor() as cursor:
        cursor.execute(statement, list(conversation_ids))
        rows = cursor.fetchall()
    streams = {}
    for pk, author, *texts in rows:
        columns = {n: json.decode(text or "[]") for n, text in zip(fields, texts, strict=True)}
        for name in _FLAGS.intersection(fields):
            flagged, columns[name] = columns[name], [False] * len(columns["seq"])
            for seq in flagged:
                columns[name][bisect_left(columns["seq"], seq)] = True
        streams[pk, author] = columns
    return streams


def _arrays(fields: Sequence[str]) -> str:
    """A flag is seldom set, so it comes as the numbers of the edits that have it."""
    # SQLite keeps the order of the index that it reads, which is that of `seq`.
    array = "json_group_array({})" if connection.vendor == "sqlite" else "json_agg({} ORDER BY seq)"
    arrays = (
        f"{array.format('seq')} FILTER (WHERE {name})" if name in _FLAGS else array.format(name)
        for name in fields
    )
    return ", ".join(f"CAST({one} AS text)" for one in arrays)


def read_after(cursors: Mapping[Stream, int]) -> list[LoggedEdit]:
    """Each stream's edits after the given number, in order."""
    if not cursors:
        return []
    statement = f"""
        WITH seen (pk, who, last_seq) AS (VALUES {",".join(["(%s,%s,%s)"] * len(cursors))})
        SELECT {_COLUMNS} FROM seen CROSS JOIN {_TABLE}
        WHERE conversation_id = pk AND author = who AND seq > last_seq ORDER BY seq
    """
    with connection.cursor() as cursor:
        cursor.execute(statement, [n for stream, seq in cursors.items() for n in (*stream, seq)])
        return [LoggedEdit._make(row) for row in cursor.fetchall()]
