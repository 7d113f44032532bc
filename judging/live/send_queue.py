"""The sending half of a socket. Nothing else ever waits for a slow reader."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING

from autobahn.exception import Disconnected
from msgspec.json import Encoder

from bots.protocol import CloseCode, Error, ServerFrame
from contest.site.messages import Message, Send

if TYPE_CHECKING:
    from contest.serving.direct_socket import DirectSocket

_encode = Encoder().encode


class SendQueue:
    def __init__(self, send: Send, direct: "DirectSocket | None" = None) -> None:
        self.is_open = True
        self.direct = direct
        """Under `parlour serve --server uvicorn`, where frames need not wait for a task."""
        self._send = send
        self._messages: deque[Message] = deque()
        self._loop = asyncio.get_running_loop()
        self._idle: asyncio.Future[None] | None = None

    def put(self, frame: ServerFrame) -> None:
        if not self.direct:
            self._queue({"type": "websocket.send", "text": _encode(frame).decode()})
        elif self.is_open:
            self.direct.write_text(_encode(frame))

    def close(self, code: CloseCode, message: str) -> None:
        self.put(Error(code.name.lower(), message))
        self._queue({"type": "websocket.close", "code": int(code)})
        self.stop()

    def stop(self) -> None:
        """Takes no more frames. Those already taken are still sent."""
        self.is_open = False
        if self.direct:
            self.direct.on_text = None
        self._wake()

    def _queue(self, message: Message) -> None:
        if self.is_open:
            self._messages.append(message)
            self._wake()

    def _wake(self) -> None:
        if self._idle and not self._idle.done():
            self._idle.set_result(None)

    async def run(self) -> None:
        """Sends until the socket is closed, from either end."""
        try:
            while self.is_open or self._messages:
                if self._messages:
                    await self._send(self._messages.popleft())
                else:
                    self._idle = self._loop.create_future()
                    await self._idle
        except (OSError, Disconnected):
            # How ASGI says that the other end has gone, and how Daphne does.
            self.stop()
