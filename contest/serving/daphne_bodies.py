"""Daphne, made safe for large bodies, through the hooks that Twisted offers to subclasses.

As it comes, it stores a request of any size before the application hears of it, parses uploads on
the event loop that relays keys, and keeps in memory whatever a slow download has yet to take.
"""

import asyncio
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server

from contest.site.messages import Message
from contest.site.sizes import LINGER_SECONDS, limit_for, refusal

CHUNK_BYTES = 256 * 1024


class BoundedRequest(WebRequest):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, parsePOSTFormSubmission=False)
        self.has_room = asyncio.Event()
        self.has_room.set()
        self._allowance = 0
        self._is_refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._allowance = limit_for(self.getHeader(b"content-type") or b"")
        if length is not None and length > self._allowance:
            self.requestHeaders.removeHeader(b"expect")
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self._allowance -= len(data)
        if self._allowance < 0 and not self._is_refused:
            self._refuse()
        if not self._is_refused:
            super().handleContentChunk(data)

    def process(self) -> Any:
        return self.loseConnection() if self._is_refused else super().process()

    def _refuse(self) -> None:
        self._is_refused = True
        headers, page = refusal()
        self.channel.writeHeaders(b"HTTP/1.1", b"413", b"Content Too Large", headers)
        self.channel.write(page)
        asyncio.get_event_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)

    def handle_reply(self, message: Message) -> None:
        if self.channel and message.get("more_body") and not self.producer:
            self.registerProducer(self, streaming=True)
        super().handle_reply(message)

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        self.has_room.set()
        super().finish()

    def pauseProducing(self) -> None:
        self.has_room.clear()

    def resumeProducing(self) -> None:
        self.has_room.set()

    stopProducing = resumeProducing


class BoundedFactory(HTTPFactory):
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol


class BoundedServer(Server):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, request_buffer_size=CHUNK_BYTES, **options)

    def listen_success(self, port: Any) -> None:
        port.factory = BoundedFactory(self)
        super().listen_success(port)

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await protocol.has_room.wait()
