"""Spectators' sockets. They share one reader for each link, and never touch the relay."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from contextvars import Context
from functools import cache
from itertools import count
from typing import cast

from msgspec import Raw

from bots.protocol import CloseCode, ServerFrame
from contest.site.messages import Receive, Scope, Send
from judging.audience.reader import BATCH_MS, LinkGone, Reader
from judging.clock import now_ms
from judging.live.accepting import serve_socket
from judging.live.database import DatabaseThread
from judging.live.outlet import Outlet

logger = logging.getLogger(__name__)

MAX_SPECTATORS = 1_000
BATCHES_A_PING = 20
# A spectator who has stopped reading answers no ping, and the server would buffer for it for ever.
PATIENCE_SECONDS = 20
# Small groups with a rest after each, so that a judge's key never queues behind them all.
GROUP = 4
REST_SECONDS = 0.001

_shows: dict[str, "Show"] = {}


@cache
def _database() -> DatabaseThread:
    return DatabaseThread("audience")


class Show:
    def __init__(self, token: str) -> None:
        self.arriving: set[Outlet] = set()
        self.watching: set[Outlet] = set()
        self._token = token
        self._task = asyncio.create_task(self._run(), context=Context())

    async def _run(self) -> None:
        ending = (CloseCode.TRY_AGAIN, "The server had a fault. Reconnect.")
        try:
            await self._broadcast()
        except LinkGone:
            ending = (CloseCode.UNKNOWN_LINK, "This link does not work any more.")
        except Exception:
            logger.exception("Spectators could not be served; they will reconnect")
        del _shows[self._token]
        for outlet in self.arriving | self.watching:
            outlet.close(*ending)

    async def _broadcast(self) -> None:
        reader = Reader(self._token)
        for batch in count():
            if not self.arriving and not self.watching:
                return
            at_ms, newcomers = now_ms(), set(self.arriving)
            news, scene = await _database().run(reader.advance, at_ms, bool(newcomers))
            await _send(news, self.watching)
            await _send(scene, newcomers)
            self.watching |= newcomers & self.arriving
            self.arriving -= newcomers
            if batch % BATCHES_A_PING == 0:
                await _send(b'{"type":"ping","id":0}', self.watching)
            await asyncio.sleep(max(0, at_ms + BATCH_MS - now_ms()) / 1000)


async def _send(encoded: bytes | None, outlets: Iterable[Outlet]) -> None:
    if encoded:
        frame = cast(ServerFrame, Raw(encoded))
        for number, outlet in enumerate(list(outlets), start=1):
            outlet.put(frame)
            if number % GROUP == 0:
                await asyncio.sleep(REST_SECONDS)


async def watch_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await serve_socket(scope, receive, send, _attend)


async def _attend(token: str, receive: Receive, outlet: Outlet) -> None:
    show = _shows.get(token) or _shows.setdefault(token, Show(token))
    try:
        if len(show.arriving) + len(show.watching) >= MAX_SPECTATORS:
            outlet.close(CloseCode.TRY_AGAIN, "There is no room for another spectator.")
            return
        show.arriving.add(outlet)
        if await _stalls(receive):
            outlet.close(CloseCode.TOO_SLOW, "Answer each ping.")
    finally:
        show.arriving.discard(outlet)
        show.watching.discard(outlet)


async def _stalls(receive: Receive) -> bool:
    """Returns when the spectator has gone, or has been silent for too long."""
    with suppress(TimeoutError):
        while True:
            async with asyncio.timeout(PATIENCE_SECONDS):
                if (await receive())["type"] != "websocket.receive":
                    return False
    return True
