"""The bot host: it seats every built-in entry, over the same socket that anyone else uses."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import DatabaseError

from bots.chat import Chat
from bots.client import SeatClient
from bots.engine import BUILT_INS, Bot
from bots.errors import UserError
from bots.player import play
from contest.models import Participant, Stage

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
RETRY_SECONDS = 10


async def host_entries(
    server_url: str, on_chat: Callable[[Chat], None] = lambda chat: None
) -> None:
    """Runs until it is cancelled."""
    hosted: dict[str, tuple[HostedEntry, asyncio.Task[None]]] = {}
    async with asyncio.TaskGroup() as tasks:
        while True:
            with suppress(DatabaseError):
                entries = await _entries_to_seat()
                for token in hosted.keys() - entries.keys():
                    hosted.pop(token)[1].cancel()
                for token, entry in entries.items():
                    if token not in hosted:
                        seat = HostedEntry(entry, server_url, on_chat)
                        hosted[token] = (seat, tasks.create_task(seat.run()))
                    hosted[token][0].entry = entry
            await asyncio.sleep(POLL_SECONDS)


@database_sync_to_async
def _entries_to_seat() -> dict[str, Participant]:
    entries = Participant.objects.filter(contest__stage=Stage.PLAYING).exclude(engine="")
    return {entry.token: entry for entry in entries.select_related("contest")}


class HostedEntry:
    def __init__(
        self, entry: Participant, server_url: str, on_chat: Callable[[Chat], None]
    ) -> None:
        self.entry = entry
        self._client = SeatClient(server_url + entry.get_absolute_url(), self._play)
        self._on_chat = on_chat
        self._bot: Bot

    async def run(self) -> None:
        """It connects only once it has loaded, so that being connected means being ready."""
        while not await self._load():
            await asyncio.sleep(RETRY_SECONDS)
        reloading = asyncio.create_task(self._follow_settings())
        try:
            await self._client.run()
        except UserError as error:
            await self._report(str(error))
        finally:
            reloading.cancel()

    async def _follow_settings(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self.entry.settings != self._loaded_settings:
                await self._load()

    async def _load(self) -> bool:
        entry = self.entry
        self._loaded_settings = entry.settings
        fault = ""
        try:
            self._bot = await asyncio.to_thread(load_bot, entry)
        except UserError as error:
            fault = str(error)
        except Exception:
            logger.exception("%s could not be loaded", entry)
            fault = "It could not be loaded. The server's log says why."
        await self._report(fault)
        return not fault

    async def _report(self, fault: str) -> None:
        if fault != self.entry.fault:
            row = Participant.objects.filter(pk=self.entry.pk)
            with suppress(DatabaseError):
                await database_sync_to_async(row.update)(fault=fault)

    async def _play(self, chat: Chat) -> None:
        self._on_chat(chat)
        # From the conversation, so that a restarted host types as the same simulated person.
        digest = hashlib.sha256(f"{self.entry.contest.seed}:{chat.id}".encode()).digest()
        seed = int.from_bytes(digest[:4]) >> 1
        talk = await asyncio.to_thread(self._bot.talk, seed)
        try:
            await play(chat, talk, seed)
        finally:
            await asyncio.to_thread(talk.finish)


def load_bot(entry: Participant) -> Bot:
    engine = BUILT_INS[entry.engine].engine
    engine.prepare(settings.BOT_HOME, lambda share, note: None)
    return engine.load(settings.BOT_HOME, entry.folder, entry.settings)
