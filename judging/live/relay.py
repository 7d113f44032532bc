import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import Error

from judging import log
from judging.clock import now_ms
from judging.live.database import DatabaseThread
from judging.live.feed import Feed
from judging.live.pen import Pen
from judging.live.writer import Writer
from judging.log import LoggedEdit, Stream

if TYPE_CHECKING:
    from judging.live.bus import Bus

STALL_SECONDS = 3
CHECK_SECONDS = 1.0
# Well inside the release delay, so that judges see no difference while Redis is away.
URGENT_CHECK_SECONDS = 0.08


class Relay:
    """Commit, then relay, then acknowledge: nobody sees a key that a crash could lose."""

    def __init__(
        self, server: str, on_wake: Callable[[], None], on_stall: Callable[[], None]
    ) -> None:
        self.writer = Writer(on_commit=self._pass_on, on_refusal=self._disown)
        self.feeds: dict[Stream, Feed] = {}
        self.pens: dict[Stream, Pen] = {}
        self.bus: Bus | None = None
        self._database = DatabaseThread("log-reader")
        self._may_have_missed = False
        self._on_stall = on_stall
        if settings.REDIS_URL:
            # Imported here because a single server never needs Redis, which is slow to load.
            from judging.live import bus

            self.bus = bus.Bus(server, self._take_from_afar, on_wake)

    def chores(self) -> list[Coroutine[Any, Any, None]]:
        chores = [self.writer.run(), self._watch_the_writer(), self._keep_checking()]
        return [*chores, self.bus.run()] if self.bus else chores

    async def _watch_the_writer(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    await self.writer.catch_up()
            except TimeoutError:
                self._on_stall()

    def _pass_on(self, edits: list[LoggedEdit]) -> None:
        at_ms = now_ms()
        read_elsewhere = []
        for edit in edits:
            stream = edit[:2]
            if feed := self.feeds.get(stream):
                self._may_have_missed |= not feed.take(edit, at_ms)
            else:
                read_elsewhere.append(edit)
            if pen := self.pens.get(stream):
                pen.saved(edit.seq)
        if self.bus:
            self.bus.send_edits(read_elsewhere)

    def _take_from_afar(self, edits: list[LoggedEdit]) -> list[Stream]:
        at_ms = now_ms()
        read_here = [edit for edit in edits if edit[:2] in self.feeds]
        for edit in read_here:
            self._may_have_missed |= not self.feeds[edit[:2]].take(edit, at_ms)
        return [edit[:2] for edit in read_here]

    def _disown(self, stream: Stream) -> None:
        self._may_have_missed = True
        if pen := self.pens.get(stream):
            pen.start_over()

    async def check_the_log(self) -> None:
        """Hands readers whatever has been saved without reaching them."""
        if self.bus or self._may_have_missed:
            self._may_have_missed = False
            cursors = {stream: feed.seq for stream, feed in self.feeds.items() if feed.has_started}
            try:
                self._take_from_afar(await self._database.run(log.read_after, cursors))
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
