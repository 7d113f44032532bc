"""Keeps this process's seats in step with the database: who is here, and what they have open."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from contextvars import Context
from typing import Any

from bots.protocol import CloseCode, Hello
from contest.changes import contest_changed
from contest.models import Contest, Participant
from judging import presence
from judging.clock import keep_time, now_ms, start_ready_rounds
from judging.live.database import DatabaseThread
from judging.live.limits import Allowance
from judging.live.outlet import Outlet
from judging.live.panes import Pane, Situation, situations_of
from judging.live.relay import Relay
from judging.live.replay import replay_panes
from judging.live.seat import Seat

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
UNKNOWN_LINK = "This link does not work any more. Ask the organiser for a new one."


class Hub:
    def __init__(self) -> None:
        self._relay = Relay()
        self._database = DatabaseThread("hub")
        self._door = DatabaseThread("door")
        self._seats: dict[int, Seat] = {}
        self._allowances: defaultdict[int, Allowance] = defaultdict(Allowance)
        self._revisions: dict[int, int] = {}
        self._recorded: set[int] = set()
        self._renewal_due = 0.0
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        # A clean context, or these would keep the state of the request that started them.
        self._tasks = [
            self._loop.create_task(work, context=Context())
            for work in (self._relay.writer.run(), self._watch())
        ]
        contest_changed.connect(self._wake_from_any_thread)

    async def admit(self, token: str, hello: Hello, outlet: Outlet) -> Seat | None:
        at_ms = now_ms()
        participant = await self._door.run(Participant.objects.filter(token=token).first)
        if participant is None:
            outlet.close(CloseCode.UNKNOWN_LINK, UNKNOWN_LINK)
            return None
        seat = Seat(self._relay, outlet, participant, self._allowances[participant.pk])
        seat.greet(hello, at_ms)
        if not outlet.is_open:
            return None
        if previous := self._seats.get(participant.pk):
            previous.outlet.close(CloseCode.REPLACED, "This seat has been opened somewhere else.")
            previous.vacate()
        self._seats[participant.pk] = seat
        self._woken.set()
        return seat

    def dismiss(self, seat: Seat) -> None:
        seat.vacate()
        if self._seats.get(seat.participant_id) is seat:
            del self._seats[seat.participant_id]

    def _wake_from_any_thread(self, **_: Any) -> None:
        self._loop.call_soon_threadsafe(self._woken.set)

    async def _watch(self) -> None:
        while True:
            self._woken.clear()
            try:
                await self._tick()
            except Exception:
                logger.exception("Seats could not be brought up to date; they will reconnect")
                for seat in self._seats.values():
                    seat.outlet.close(CloseCode.TRY_AGAIN, "The server had a fault. Reconnect.")
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._woken.wait()

    async def _tick(self) -> None:
        seats = list(self._seats.values())
        await self._record_presence()
        revisions = await self._database.run(_run_clock, {seat.contest_id for seat in seats})
        changed = {pk for pk, revision in revisions.items() if self._revisions.get(pk) != revision}
        self._revisions = revisions
        if stale := [seat for seat in seats if seat.state is None or seat.contest_id in changed]:
            await self._refresh(stale)

    async def _record_presence(self) -> None:
        here = set(self._seats)
        news, gone = here - self._recorded, self._recorded - here
        if self._loop.time() >= self._renewal_due:
            self._renewal_due = self._loop.time() + presence.RENEWAL_SECONDS
            news = here
            for absent in self._allowances.keys() - here:
                if self._allowances[absent].is_full(now_ms()):
                    del self._allowances[absent]
        if news or gone:
            await self._database.run(presence.record_presence, news, gone)
        self._recorded = here

    async def _refresh(self, seats: list[Seat]) -> None:
        known = {key for seat in seats for key in (*seat.feeds, *seat.cursors)}
        ids = [seat.participant_id for seat in seats]
        situations = await self._database.run(situations_of, ids, known)
        current: list[tuple[Seat, Situation]] = []
        for seat in seats:
            situation = situations.get(seat.participant_id)
            if situation is None or situation.token != seat.token:
                seat.outlet.close(CloseCode.UNKNOWN_LINK, UNKNOWN_LINK)
            elif seat.outlet.is_open:
                current.append((seat, situation))

        await self._open(
            [
                (seat, pane)
                for seat, situation in current
                for pane in situation.panes
                if pane.key not in seat.feeds and (not pane.is_closed or pane.key in seat.cursors)
            ]
        )
        for seat, situation in current:
            if not seat.outlet.is_open:
                continue
            seat.cursors.clear()
            for pane in situation.panes:
                if pane.key in seat.feeds:
                    seat.update(pane)
            seat.announce(situation.state)

    async def _open(self, openings: list[tuple[Seat, Pane]]) -> None:
        for seat, pane in openings:
            seat.listen(pane)
        # The socket that a seat has just replaced may still have edits on their way to the log,
        # and a round that is closing must not leave any behind.
        await self._relay.writer.catch_up()
        if not openings:
            return
        wanted = [(pane, seat.outlet, seat.cursors.get(pane.key)) for seat, pane in openings]
        replays = await self._database.run(replay_panes, wanted)
        for (seat, _), replay in zip(openings, replays, strict=True):
            if seat.outlet.is_open:
                seat.open(replay)


def _run_clock(contest_ids: Collection[int]) -> dict[int, int]:
    """Returns each of these contests' revision."""
    keep_time()
    start_ready_rounds(contest_ids)
    return dict(Contest.objects.filter(pk__in=contest_ids).values_list("pk", "revision"))
