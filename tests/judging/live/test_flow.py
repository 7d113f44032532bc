"""From when to when keys are known to have flowed, which decides the time that is given back."""

import asyncio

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
