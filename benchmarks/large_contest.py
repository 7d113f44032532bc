"""What a contest's pages cost, and how long its changes keep SQLite's write lock from others' keys.

    python -m benchmarks.large_contest 10 100

Each number is a contest of that many judges, confederates and programs. Times are CPU time.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random
from statistics import median
from time import process_time
from typing import Any
from unittest.mock import patch

from django.db import connection
from django.test import Client
from django.utils import timezone

from benchmarks.scratch import scratch_install

REPEATS = 5
LINES = 6


@contextmanager
def timing_transactions() -> Iterator[list[float]]:
    """Yields a list that fills with their lengths, in seconds."""
    began, lengths, commit = [], list[float](), connection.commit

    def note_beginning(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if sql.startswith("BEGIN"):
            began.append(process_time())
        return execute(sql, *rest)

    def commit_and_note() -> None:
        commit()
        lengths.append(process_time() - began.pop())

    with (
        connection.execute_wrapper(note_beginning),
        patch.object(connection, "commit", commit_and_note),
    ):
        yield lengths


def time_change(client: Client, name: str, address: str, /, **fields: object) -> None:
    with timing_transactions() as lengths:
        status = client.post(address, fields).status_code
    client.cookies.pop("messages", None)
    assert status == 302, f"{name} was refused"
    print(f"  {name:44}{1000 * max(lengths):6.0f} ms in its longest write")


def time_page(client: Client, name: str, address: str, **query: str) -> str:
    seconds = []
    for _ in range(REPEATS):
        began = process_time()
        page = client.get(address, query)
        seconds.append(process_time() - began)
    print(f"  {name:44}{1000 * median(seconds):6.0f} ms, {len(page.content) / 1000:,.0f} kB")
    return page.text


def measure(size: int) -> None:
    from django.contrib.auth.models import User

    from benchmarks.product.contests import drafted_contest, type_into
    from contest.clock import unix_ms
    from judging.models import Conversation, Pairing, Verdict

    owner, client = (
        User.objects.create(username=f"Organiser {size}"),
        Client(headers={"host": "localhost"}),
    )
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    contest = drafted_contest(owner, size, "Benchmark")
    at, now = f"/contests/{contest.pk}/", timezone.now()
    judges, humans = (
        list(contest.participants.filter(role=role)) for role in ("judge", "confederate")
    )
    print(f"{size} judges, confederates and programs")
    client.post(at + "act/", {"action": "draw"})
    time_change(client, "Discarding the schedule", at + "act/", action="discard")
    time_change(client, "Drawing it", at + "act/", action="draw")
    time_page(client, "The schedule", at + "schedule/")
    time_page(client, "The control room, before the first round", at + "control/", seen="old")
    time_change(
        client, "Seating a newcomer", f"/people/{judges[1].pk}/", action="substitute", name="New"
    )

    contest.participants.update(connected_until=now + timedelta(hours=1))
    contest.rounds.filter(number__lt=size).update(
        started_at=now - timedelta(hours=1), ends_at=now, closed_at=now
    )
    Verdict.objects.bulk_create(
        Verdict(pairing=pairing, version=1, human_sides=["left"], confidence=60)
        for pairing in Pairing.objects.filter(round__contest=contest, round__number__lt=size)
    )
    time_page(client, "The control room, before the last", at + "control/", seen="old")
    client.post(f"{at}rounds/{size}/act/", {"action": "start"})
    last, began = contest.rounds.filter(number=size), now - timedelta(minutes=4)
    last.update(started_at=began)
    for pane in Conversation.objects.filter(pairing__round__in=last):
        type_into(pane.pk, LINES, unix_ms(began), Random(pane.pk))
    page = time_page(
        client, "The control room, with every judge silent", at + "control/", seen="old"
    )
    time_page(
        client,
        "The same, when nothing has changed",
        at + "control/",
        seen=re.findall(r'seen=([^"]+)', page)[0],
    )
    last.update(closed_at=now, watched_at=None)
    time_change(client, "Erasing a person", f"/people/{humans[0].pk}/", action="erase")
    time_change(client, "Deleting the contest", at + "settings/", action="delete")


if __name__ == "__main__":
    with scratch_install():
        for size in sys.argv[1:] or ["10", "100"]:
            measure(int(size))
