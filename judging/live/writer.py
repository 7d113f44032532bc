"""Group commit: whatever arrived during one commit goes into the next."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from time import monotonic

from django.db import Error, IntegrityError

from contest.write_lock import turn_to_write
from judging.keys import log
from judging.keys.log import LoggedEdit, Stream
from judging.live.database import DatabaseThread

logger = logging.getLogger(__name__)

# So that a backlog is passed on in steps, with sockets read between them.
MAX_BATCH = 2_000
# Between commits, so that edits gather and other writers get their turn at SQLite.
REST_SECONDS = 0.01
RETRY_SECONDS = 0.5


class LogWriter:
    def __init__(
        self, on_commit: Callable[[list[LoggedEdit]], None], on_refusal: Callable[[Stream], None]
    ) -> None:
        self._on_commit = on_commit
        self._on_refusal = on_refusal
        self._database = DatabaseThread("log-writer")
        self._waiting: list[LoggedEdit] = []
        self._has_work = asyncio.Event()
        self._settled = 0
        self._progressed = asyncio.Event()

    def submit(self, edit: LoggedEdit) -> None:
        if not self._waiting:
            self._has_work.set()
        self._waiting.append(edit)

    async def catch_up(self) -> None:
        """Returns once everything submitted so far is in the database, or has been refused."""
        target = self._settled + len(self._waiting)
        while self._waiting and self._settled < target:
            self._progressed.clear()
            await self._progressed.wait()

    async def prove_it_works(self) -> None:
        """Raises, or never returns, if an edit could not be saved now."""
        await (self.catch_up() if self._waiting else self._database.run(log.probe))

    async def run(self) -> None:
        while True:
            if not self._waiting:
                self._has_work.clear()
                await self._has_work.wait()
            batch = self._waiting[:MAX_BATCH]
            try:
                refused = await self._database.run(_save, batch)
            except Error as error:
                logger.error("Keys cannot be saved, so they are held back: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            del self._waiting[: len(batch)]
            self._settled += len(batch)
            for stream in refused:
                batch = [edit for edit in batch if edit[:2] != stream]
                self._waiting = [edit for edit in self._waiting if edit[:2] != stream]
                self._on_refusal(stream)
            self._progressed.set()
            rest_ends = monotonic() + REST_SECONDS
            self._on_commit(batch)
            await asyncio.sleep(rest_ends - monotonic())


def _save(batch: list[LoggedEdit]) -> list[Stream]:
    """Returns the streams that the database refuses, none of whose edits are then saved.

    That happens when the conversation has been erased, or its numbers are taken: by the same seat
    on another server, or by an earlier try whose answer was lost.
    """
    try:
        with turn_to_write():
            log.append(batch)
    except IntegrityError:
        streams = defaultdict(list)
        for edit in batch:
            streams[edit[:2]].append(edit)
        if len(streams) == 1:
            return list(streams)
        return [stream for edits in streams.values() for stream in _save(edits)]
    return []
