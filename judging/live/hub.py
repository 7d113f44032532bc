"""Keeps this process's seats in step with the database: who is here, and what they have open."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import Error

from bots.protocol import CloseCode, Hello
from contest.changes import contest_changed
from contest.clock import now_ms
from contest.models import Contest, Participant
from contest.prepared import row_with
from judging.live.claims import RENEWAL_SECONDS, claim_seats
from judging.live.connection import SeatConnection
from judging.live.database import DatabaseThread
from judging.live.limits import BURST_KEYS, Allowance
from judging.live.panes import Pane, Situation, situations_of
from judging.live.relay import Relay
from judging.live.replay import replay_panes
from judging.live.send_queue import SendQueue
from judging.live.supervision import keep_doing
from judging.schedule.readiness import start_ready_rounds

TICK_SECONDS = 0.5
# A hall changes its study many times a second, and each change has every seat read again.
# So changes gather for a moment, which is longer if there were many seats to read.
GATHER_SECONDS, GATHER_SECONDS_A_SEAT = 0.06, 0.001
PANES_AT_ONCE = 50
REPLACED = "This seat has been opened somewhere else."
TRY_AGAIN = "The server is held up. Reconnect."
UNKNOWN_LINK = "This link does not work any more. Ask the organiser for a new one."


class Hub:
    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._woken = asyncio.Event()
        self.relay = Relay(self._name, on_wake=self._woken.set, on_stall=self.send_everyone_away)
        self._database = DatabaseThread("hub")
        self._arrivals = DatabaseThread("arrivals")
        self._seats: dict[int, SeatConnection] = {}
        self._allowances: defaultdict[int, Allowance] = defaultdict(Allowance)
        self._revisions: dict[int, int] = {}
        self._held: set[int] = set()
        self._renewal_due = 0.0
        self._loop = asyncio.get_running_loop()
        self._tasks = [
            *self.relay.start(),
            keep_doing("Updating seats", self._watch, on_fault=self.send_everyone_away),
        ]
        contest_changed.connect(self._on_change)

    async def admit(self, token: str, hello: Hello, send_queue: SendQueue) -> SeatConnection | None:
        at_ms = now_ms()
        try:
            participant = await self._arrivals.run(partial(row_with, Participant, token=token))
        except Error:
            send_queue.close(CloseCode.TRY_AGAIN, TRY_AGAIN)
            return None
        if participant is None:
            send_queue.close(CloseCode.UNKNOWN_LINK, UNKNOWN_LINK)
            return None
        seat = SeatConnection(self.relay, send_queue, participant, self._allowances[participant.pk])
        seat.greet(hello, at_ms)
        if not send_queue.is_open:
            return None
        if previous := self._seats.get(participant.pk):
            previous.send_queue.close(CloseCode.REPLACED, REPLACED)
            previous.vacate()
        self._seats[participant.pk] = seat
        self._woken.set()
        return seat

    def dismiss(self, seat: SeatConnection) -> None:
        seat.vacate()
        if self._seats.get(seat.participant_id) is seat:
            del self._seats[seat.participant_id]

    def _on_change(self, **_: Any) -> None:
        """Called on whichever thread made the change."""
        self._loop.call_soon_threadsafe(self._woken.set)
        if self.relay.bus:
            self._loop.call_soon_threadsafe(self.relay.bus.wake_others)

    async def _watch(self) -> None:
        self._woken.clear()
        seats_read = await self._tick()
        with suppress(TimeoutError):
            async with asyncio.timeout(TICK_SECONDS):
                await asyncio.sleep(GATHER_SECONDS + GATHER_SECONDS_A_SEAT * seats_read)
                await self._woken.wait()

    def send_everyone_away(self) -> None:
        """Their pages then say that they are reconnecting, which is better than a frozen one."""
        self.relay.note_break()
        for seat in self._seats.values():
            seat.send_queue.close(CloseCode.TRY_AGAIN, TRY_AGAIN)

    async def _tick(self) -> int:
        """Returns how many seats had to be read."""
        # Nobody is told that all is well while keys cannot be saved.
        await self.relay.writer.catch_up()
        seats = list(self._seats.values())
        await self._claim(seats)
        contest_ids = {seat.contest_id for seat in seats}
        revisions = await self._database.run(_start_rounds_and_read_revisions, contest_ids)
        changed = {pk for pk, revision in revisions.items() if self._revisions.get(pk) != revision}
        self._revisions = revisions
        stale = [
            seat
            for seat in seats
            if seat.state is None or seat.contest_id in changed or not self._holds(seat)
        ]
        if stale:
            await self._refresh(stale)
        return len(stale)

    def _holds(self, seat: SeatConnection) -> bool:
        """False once the participant has connected to another server."""
        return seat.participant_id in self._held

    async def _claim(self, seats: list[SeatConnection]) -> None:
        here = {seat.participant_id for seat in seats}
        arrived = [seat.participant_id for seat in seats if seat.state is None]
        if renew := self._loop.time() >= self._renewal_due:
            self._renewal_due = self._loop.time() + RENEWAL_SECONDS
            self._forget_full_allowances()
        gone = self._held - here
        self._held = await self._database.run(claim_seats, self._name, arrived, gone, renew)

    def _forget_full_allowances(self) -> None:
        """Any other is kept while its seat is away, or reconnecting would refill it."""
        for absent in self._allowances.keys() - self._seats.keys():
            if self._allowances[absent].covers(BURST_KEYS, now_ms()):
                del self._allowances[absent]

    async def _refresh(self, seats: list[SeatConnection]) -> None:
        known = {key for seat in seats for key in (*seat.outgoing, *seat.cursors)}
        ids = [seat.participant_id for seat in seats]
        situations = await self._database.run(situations_of, ids, known)
        current: list[tuple[SeatConnection, Situation]] = []
        for seat in seats:
            situation = situations.get(seat.participant_id)
            if situation is None or situation.token != seat.token:
                seat.send_queue.close(CloseCode.UNKNOWN_LINK, UNKNOWN_LINK)
            elif not self._holds(seat):
                seat.send_queue.close(CloseCode.REPLACED, REPLACED)
            elif seat.send_queue.is_open:
                current.append((seat, situation))

        panes = [(seat, pane) for seat, situation in current for pane in situation.panes]
        openings = [(seat, pane) for seat, pane in panes if seat.should_open(pane)]
        for start in range(0, len(openings), PANES_AT_ONCE):
            await self._open(openings[start : start + PANES_AT_ONCE])
        for seat, pane in panes:
            seat.update(pane)
        if closing := [(seat, pane) for seat, pane in panes if pane.is_closed]:
            # What is typed from here on is late. All that came before is delivered first.
            await self.relay.writer.catch_up()
            await self.relay.check_the_log()
            for seat, pane in closing:
                seat.close(pane)
        for seat, situation in current:
            seat.cursors.clear()
            seat.announce(situation.state)

    async def _open(self, openings: list[tuple[SeatConnection, Pane]]) -> None:
        openings = [(seat, pane) for seat, pane in openings if seat.send_queue.is_open]
        for seat, pane in openings:
            seat.listen(pane)
        if self.relay.bus:
            self.relay.bus.say_reading([pane.their_stream for _, pane in openings])
        # The socket that a seat has just replaced may still have edits on their way to the log.
        await self.relay.writer.catch_up()
        wanted = [(pane, seat.send_queue, seat.cursors.get(pane.key)) for seat, pane in openings]
        replays = await self._database.run(replay_panes, wanted)
        for (seat, _), replay in zip(openings, replays, strict=True):
            if seat.send_queue.is_open:
                seat.open(replay)


def _start_rounds_and_read_revisions(contest_ids: Collection[int]) -> dict[int, int]:
    if not contest_ids:
        return {}
    start_ready_rounds(contest_ids)
    return dict(Contest.objects.filter(pk__in=contest_ids).values_list("pk", "revision"))
