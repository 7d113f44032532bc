"""From when to when keys are known to have flowed, which decides the time that is given back."""

import asyncio
import threading

import pytest
from django.db import OperationalError

from judging.keys import log
from judging.live import relay


def test_an_outage_lasts_until_the_database_answers_and_not_until_its_last_error(monkeypatch):
    now = 0.0

    def probe():
        if 1 < now < 3.4:
            raise OperationalError

    monkeypatch.setattr(relay, "monotonic", lambda: now)
    monkeypatch.setattr(log, "probe", probe)

    async def stretches():
        nonlocal now
        watched = relay.Relay("server", on_wake=None, on_stall=None)
        seen = set()
        for now in [tenths / 10 for tenths in range(0, 50, 2)]:
            await watched.watch_the_flow()
            # Other work fails about once a second, and once more on a stale connection.
            if now in (1.4, 2.4, 4.0):
                watched.note_break()
            seen.add(watched.flowing)
        return seen

    ends = dict(sorted(asyncio.run(stretches())))
    assert ends == {0: 1, 3.4: 4.0, 4.2: 4.8}


@pytest.mark.parametrize("is_database_stuck", [False, True])
def test_seats_are_sent_away_by_a_stuck_database_and_not_by_a_pause_of_the_server(
    monkeypatch, is_database_stuck
):
    answers, stalls = threading.Event(), []
    monkeypatch.setattr(log, "probe", answers.wait)

    async def pause_and_go_on():
        loop, now = asyncio.get_running_loop(), 0
        monkeypatch.setattr(loop, "time", lambda: now)
        watched = relay.Relay("server", on_wake=None, on_stall=lambda: stalls.append(now))
        watching = asyncio.create_task(watched.watch_the_flow())
        for step in [0, *([0.25] * 16 if is_database_stuck else [60])]:
            now += step
            for _ in range(10):
                await asyncio.sleep(0)
        answers.set()
        await watching

    asyncio.run(pause_and_go_on())
    assert [3 <= at <= 4 for at in stalls] == [True] * is_database_stuck
