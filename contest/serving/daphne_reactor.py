"""Twisted's reactor, with one change that makes each small frame cheaper to send."""

import asyncio
from typing import Any

from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.main import installReactor

from contest.serving.event_loop import new_event_loop


class EagerReactor(AsyncioSelectorReactor):
    """Tries a write first, as asyncio does, and watches the socket only if it did not all go.

    Twisted's own asks the kernel to watch the socket, then to stop, around every write.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._call_soon = loop.call_soon
        self._untried: set[Any] = set()
        super().__init__(loop)

    def addWriter(self, writer: Any) -> None:
        if writer not in self._untried:
            self._untried.add(writer)
            self._call_soon(self._try_writing, writer)

    def removeWriter(self, writer: Any) -> None:
        self._untried.discard(writer)
        super().removeWriter(writer)

    def _try_writing(self, writer: Any) -> None:
        if writer not in self._untried:
            return
        if has_ended := writer.doWrite():
            # After a reset uvloop will watch a socket again only once it has been removed.
            self.removeReader(writer)
        # A writer that has finished removes itself. One that fails does so again, the usual way.
        if has_ended or writer in self._untried:
            self._untried.discard(writer)
            super().addWriter(writer)


def install_reactor() -> None:
    """Must come before Daphne is imported, which would install the stock one."""
    installReactor(EagerReactor(new_event_loop()))
