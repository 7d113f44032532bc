"""Group commit: whatever arrived during one commit goes into the next."""

import asyncio
import logging
from collections.abc import Callable

from django.db import Error

from judging import log
from judging.live.database import DatabaseThread
from judging.log import LoggedEdit

logger = logging.getLogger(__name__)

# SQLite takes 32,766 values in a statement.
MAX_BATCH = 2_000
GATHER_SECONDS = 0.003
RETRY_SECONDS = 0.5


class Writer:
    def __init__(self, on_commit: Callable[[list[LoggedEdit]], None]) -> None:
        self._on_commit = on_commit
        self._database = DatabaseThread("log-writer")
        self._waiting: list[LoggedEdit] = []
        self._has_work = asyncio.Event()
        self._committed = 0
        self._progressed = asyncio.Event()

    def submit(self, edit: LoggedEdit) -> None:
        self._waiting.append(edit)
        self._has_work.set()

    async def catch_up(self) -> None:
        """Returns once everything submitted so far is in the database."""
        target = self._committed + len(self._waiting)
        while self._committed < target:
            self._progressed.clear()
            await self._progressed.wait()

    async def run(self) -> None:
        while True:
            if not self._waiting:
                self._has_work.clear()
                await self._has_work.wait()
            batch = self._waiting[:MAX_BATCH]
            try:
                await self._database.run(log.append, batch)
            except Error as error:
                logger.error("Keys cannot be saved, so they are held back: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            del self._waiting[: len(batch)]
            self._committed += len(batch)
            self._on_commit(batch)
            self._progressed.set()
            await asyncio.sleep(GATHER_SECONDS)
