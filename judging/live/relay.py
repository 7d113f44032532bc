import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import Error

from contest.clock import now_ms
from judging.keys import log
from judging.keys.log import LoggedEdit, Stream
from judging.live.database import DatabaseThread
from judging.live.incoming_edits import IncomingEdits
from judging.live.outgoing_keys import OutgoingKeys
from judging.live.supervision import keep_doing
from judging.live.writer import LogWriter
from judging.rounds.clock import OUTAGE

if TYPE_CHECKING:
    from judging.live.bus import Bus

STALL_SECONDS = 3
FLOW_CHECK_SECONDS = 0.2
CHECK_SECONDS = 1.0
# Well inside the release delay, so that judges see no difference while Redis is away.
URGENT_CHECK_SECONDS = 0.08


class Relay:
    """Commit, then relay, then acknowledge: nobody sees a key that a crash could lose."""

    def __init__(
        self, server: str, on_wake: Callable[[], None], on_stall: Callable[[], None]
    ) -> None:
        self.writer = LogWriter(on_commit=self._pass_on, on_refusal=self._refuse)
        self.outgoing: dict[Stream, OutgoingKeys] = {}
        self.incoming: dict[Stream, IncomingEdits] = {}
        self.bus: Bus | None = None
        self.flowing = (monotonic(),) * 2
        """From when until when keys are last known to have been able to flow."""
        self._is_broken = False
        self._database = DatabaseThread("log-reader")
        self._may_have_missed = False
        self._on_stall = on_stall
        if settings.REDIS_URL:
            # Imported here because a single server never needs Redis, which is slow to load.
            from judging.live import bus

            self.bus = bus.Bus(server, self._take_from_elsewhere, on_wake)

    def start(self) -> list[asyncio.Task[None]]:
        return [
            keep_doing("Saving keys", self.writer.run),
            keep_doing("Watching the flow of keys", self.watch_the_flow, FLOW_CHECK_SECONDS),
            keep_doing("Checking the log", self._keep_checking),
            *([keep_doing("Listening to Redis", self.bus.run)] if self.bus else []),
        ]

    def note_break(self) -> None:
        """It lasts until the flow is next seen, which can be long after the last error."""
        self._is_broken = True

    async def watch_the_flow(self) -> None:
        """On the keys' own way, so it is held up by whatever holds them up, and by nothing else."""
        try:
            await _unless_stalled(self.writer.prove_it_works())
        except TimeoutError:
            self._on_stall()
        except Error:
            # The hub reports a database that is away.
            self.note_break()
        else:
            (since, until), now = self.flowing, monotonic()
            is_new = self._is_broken or now - until > OUTAGE.total_seconds()
            self.flowing, self._is_broken = (now if is_new else since, now), False

    def _pass_on(self, edits: list[LoggedEdit]) -> None:
        at_ms = now_ms()
        read_elsewhere = []
        for edit in edits:
            stream = edit[:2]
            if outgoing := self.outgoing.get(stream):
                self._may_have_missed |= not outgoing.take(edit, at_ms)
            else:
                read_elsewhere.append(edit)
            if incoming := self.incoming.get(stream):
                incoming.saved(edit.seq)
        if self.bus:
            self.bus.send_edits(read_elsewhere)

    def _take_from_elsewhere(self, edits: list[LoggedEdit]) -> list[Stream]:
        at_ms = now_ms()
        read_here = [edit for edit in edits if edit[:2] in self.outgoing]
        for edit in read_here:
            self._may_have_missed |= not self.outgoing[edit[:2]].take(edit, at_ms)
        return [edit[:2] for edit in read_here]

    def _refuse(self, stream: Stream) -> None:
        self._may_have_missed = True
        if incoming := self.incoming.get(stream):
            incoming.start_over()

    async def check_the_log(self) -> None:
        """Hands readers whatever has been saved without reaching them."""
        if self.bus or self._may_have_missed:
            self._may_have_missed = False
            cursors = {
                stream: outgoing.seq
                for stream, outgoing in self.outgoing.items()
                if outgoing.has_started
            }
            try:
                self._take_from_elsewhere(await self._database.run(log.read_after, cursors))
            except Error:
                self._may_have_missed = True
                raise

    async def _keep_checking(self) -> None:
        loop = asyncio.get_running_loop()
        due = 0.0
        while True:
            await asyncio.sleep(URGENT_CHECK_SECONDS)
            if self._may_have_missed or loop.time() > due or (self.bus and not self.bus.is_up):
                due = loop.time() + CHECK_SECONDS
                # The hub reports a database that is away.
                with suppress(Error):
                    await self.check_the_log()


async def _unless_stalled(work: Coroutine[Any, Any, None]) -> None:
    """Waits in short steps, so that a pause of this whole process counts as only one of them.

    Keys flow again as soon as such a pause ends, and reconnecting everyone would only add to it.
    """
    task = asyncio.create_task(work)
    try:
        for _ in range(round(STALL_SECONDS / FLOW_CHECK_SECONDS)):
            await asyncio.wait([task], timeout=FLOW_CHECK_SECONDS)
            if task.done():
                return task.result()
        raise TimeoutError
    finally:
        task.cancel()
