"""Django's pages, made on a fixed number of threads that keep their database connections.

Django's own handler gives every request a new thread and a new connection, without bound, and
passes it between that thread and the event loop twice for each middleware.
"""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import IO, Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.core.signals import request_started
from django.db import connections
from django.http import HttpResponseBase
from django.urls import set_script_prefix

from contest.site.messages import Scope

PLAYERS_PATHS = ("/join/", "/seat/")
THREADS_FOR_PLAYERS = 4
THREADS_FOR_OTHERS = 8
DOWNLOADS_AT_ONCE = 8
SLOW_SECONDS = 0.1

Leaving = asyncio.Task[Any]
"""Done once the visitor has gone, which servers also say when the response is complete."""


class PageThreads:
    """Requests take turns, and another thread is used only to get past one that is slow.

    Python runs one thread at a time, so more would finish no sooner, and would delay every key.
    """

    def __init__(self, most: int, name: str, turn: asyncio.Lock) -> None:
        self._threads = ThreadPoolExecutor(most, name)
        self._free_threads = asyncio.Semaphore(most)
        self._turn = turn

    async def run(self, respond: Callable[[], HttpResponseBase]) -> HttpResponseBase:
        async with self._free_threads:
            async with self._turn:
                response = asyncio.wrap_future(self._threads.submit(Context().run, respond))
                await asyncio.wait([response], timeout=SLOW_SECONDS)
            return await response


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        turn = asyncio.Lock()
        # Apart, so that neither reports nor a wait for the write lock keep a player from a page.
        self._players_pages = PageThreads(THREADS_FOR_PLAYERS, "players-pages", turn)
        self._players_forms = PageThreads(THREADS_FOR_PLAYERS, "players-forms", turn)
        self._other_pages = PageThreads(THREADS_FOR_OTHERS, "other-pages", turn)
        self._downloads = asyncio.Semaphore(DOWNLOADS_AT_ONCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted):
            body = await self.read_body(receive)
            leaving = asyncio.create_task(receive())
            try:
                await _until(leaving, self._answer(scope, body, send, leaving))
            finally:
                leaving.cancel()

    async def _answer(self, scope: Scope, body: IO[bytes], send: Any, leaving: Leaving) -> None:
        is_a_form = scope["method"] not in ("GET", "HEAD")
        threads = self._players_forms if is_a_form else self._players_pages
        if not scope["path"].startswith(PLAYERS_PATHS):
            threads = self._other_pages
        making = threads.run(partial(self._respond, scope, body))
        # A form that has arrived is acted on, even if its sender has gone.
        response = await (asyncio.shield(making) if is_a_form else making)
        if response.streaming:
            await asyncio.shield(self._stream(response, send, leaving))
        else:
            await self.send_response(response, send)

    def _respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        with body:
            set_script_prefix(get_script_prefix(scope))
            request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
            assert response is not None
            if not response.streaming:
                response.close()
            return response

    async def _stream(self, response: HttpResponseBase, send: Any, leaving: Leaving) -> None:
        """On a thread and a connection of its own, since its reader may be slow."""
        async with self._downloads, ThreadSensitiveContext():
            try:
                await _until(leaving, self.send_response(response, send))
            finally:
                await sync_to_async(response.close)()
                await sync_to_async(connections.close_all)()


async def _until(leaving: Leaving, work: Coroutine[Any, Any, None]) -> None:
    working = asyncio.create_task(work)
    leaving.add_done_callback(lambda _: working.cancel())
    await asyncio.wait([working])
    if not working.cancelled():
        working.result()
