"""Just enough of a socket.io server: events on the main namespace, over Engine.IO 3 and 4.

python-socketio refuses version 3, which every client of the contest's years speaks. It also
takes events for a dead connection as sent, where a program must get them on its next one.
"""

import asyncio
import json
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from bots.bridges import packets

PING_SECONDS = 25
PING_TIMEOUT_SECONDS = 60
POLL_GAP_SECONDS = 1.0
"""A client that has not polled again for this long is busy or gone."""
MAX_BYTES = 1_000_000

OPEN, CLOSE, PING, PONG = "0", "1", "2", "3"
CONNECT, DISCONNECT, EVENT = "40", "41", "42"


def compact(value: Any) -> str:
    """One real client needs no space after a colon, and ASCII reaches every client intact."""
    return json.dumps(value, separators=(",", ":"))


def event(name: str, payload: str) -> str:
    return EVENT + compact([name, payload])


class Connection:
    def __init__(self, version: int) -> None:
        self.id = secrets.token_urlsafe(15)
        self.version = version
        self.joined_at: float | None = None
        self.is_closed = False
        self.heard_at = self.read_at = self.pinged_at = time.monotonic()
        self.readers = 0
        self.may_encode_twice = version == 3
        self.mailbox: deque[str] = deque()
        """Events for whoever holds it. It can pass to another connection with what is unsent."""
        self._own: list[str] = []
        self._woken = asyncio.Event()

    @property
    def is_listening(self) -> bool:
        lately = time.monotonic() - self.read_at < POLL_GAP_SECONDS
        return not self.is_closed and (self.readers > 0 or lately)

    def send(self, *sent: str) -> None:
        self._own += sent
        self._woken.set()

    def close(self) -> None:
        self.is_closed = True
        self.send(CLOSE)

    async def take(self) -> list[str]:
        """Waits for packets to send. Cancelling it loses none."""
        self.readers += 1
        try:
            while not self._own and (self.is_closed or not self.mailbox):
                self._woken.clear()
                await self._woken.wait()
        finally:
            self.readers -= 1
            self.read_at = time.monotonic()
        taken, self._own = self._own, []
        while self.mailbox and not self.is_closed:
            taken.append(self.mailbox.popleft())
        return taken


class SocketIOServer:
    def __init__(self, on_event: Callable[[Connection, str, Any], None]) -> None:
        self.connections: dict[str, Connection] = {}
        self._on_event = on_event
        application = web.Application(client_max_size=MAX_BYTES)
        application.router.add_route("*", "/socket.io{slash:/?}", self._serve)
        self._runner = web.AppRunner(
            application, handler_cancellation=True, access_log=None, shutdown_timeout=0.2
        )

    async def start(self, port: int) -> int:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        return int(self._runner.addresses[0][1])

    async def stop(self) -> None:
        await self._runner.cleanup()

    def keep_alive(self) -> None:
        """Call it often. In version 4 the server pings, and in version 3 the client does."""
        now = time.monotonic()
        for connection in list(self.connections.values()):
            if now - connection.heard_at > PING_SECONDS + PING_TIMEOUT_SECONDS:
                connection.close()
            if connection.is_closed:
                del self.connections[connection.id]
            elif connection.version == 4 and now - connection.pinged_at > PING_SECONDS:
                connection.pinged_at = now
                connection.send(PING)

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        # Or any web page open on this computer could speak for the program: the secret is public.
        is_local = request.url.host in ("127.0.0.1", "localhost")
        if not is_local or request.headers.get("Origin", "") not in ("", f"http://{request.host}"):
            raise web.HTTPForbidden(text="The bridge serves programs on this computer only.")
        if "sid" in request.query:
            connection = self.connections.get(request.query["sid"])
            if connection is None or connection.is_closed:
                raise web.HTTPBadRequest(text=compact({"code": 1, "message": "Session ID unknown"}))
        else:
            connection = self._open(4 if request.query.get("EIO") == "4" else 3)
        if request.query.get("transport") == "websocket":
            return await self._serve_socket(request, connection)
        if request.method == "POST":
            try:
                for packet in packets.unpack(await request.read(), connection.version):
                    self._receive(connection, _as_meant(connection, packet))
            except ValueError as error:
                raise web.HTTPBadRequest(text=f"This is no Engine.IO payload: {error}") from None
            return web.Response(text="ok")
        # The handshake stands alone: some clients read no further in that response.
        sent = await connection.take() if "sid" in request.query else [_handshake(connection)]
        binary = connection.version == 3 and "b64" not in request.query
        body = packets.pack(sent, connection.version, binary)
        kind = "application/octet-stream" if binary else "text/plain; charset=UTF-8"
        return web.Response(body=body, headers={"Content-Type": kind})

    def _open(self, version: int) -> Connection:
        connection = Connection(version)
        self.connections[connection.id] = connection
        if version == 3:
            connection.joined_at = time.monotonic()
            connection.send(CONNECT)
        return connection

    async def _serve_socket(
        self, request: web.Request, connection: Connection
    ) -> web.StreamResponse:
        socket = web.WebSocketResponse(max_msg_size=MAX_BYTES)
        await socket.prepare(request)
        await socket.send_str(_handshake(connection))

        async def send() -> None:
            with suppress(ConnectionError):
                while not connection.is_closed:
                    for packet in await connection.take():
                        await socket.send_str(packet)
                await socket.close()

        sending = asyncio.create_task(send())
        try:
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    self._receive(connection, message.data)
        finally:
            sending.cancel()
            connection.close()
        return socket

    def _receive(self, connection: Connection, packet: str) -> None:
        connection.heard_at = time.monotonic()
        if packet.startswith(PING):
            connection.send(PONG)
        elif packet.startswith((CLOSE, DISCONNECT)):
            connection.close()
        elif packet.startswith(CONNECT) and connection.joined_at is None:
            connection.joined_at = time.monotonic()
            connection.send(CONNECT + compact({"sid": connection.id}))
        elif packet.startswith(EVENT):
            # Digits there ask for an acknowledgement, which the contest's server never gave.
            with suppress(json.JSONDecodeError, RecursionError):
                match json.loads(packet.removeprefix(EVENT).lstrip("0123456789")):
                    case [str(name), payload, *_]:
                        self._on_event(connection, name, payload)


def _handshake(connection: Connection) -> str:
    times = {"pingInterval": PING_SECONDS * 1000, "pingTimeout": PING_TIMEOUT_SECONDS * 1000}
    return OPEN + compact({"sid": connection.id, "upgrades": [], **times, "maxPayload": MAX_BYTES})


def _as_meant(connection: Connection, packet: str) -> str:
    """Nothing says which client it is, until one packet proves that it encodes only once."""
    if connection.may_encode_twice and (undone := packets.undo_double_encoding(packet)):
        return undone
    connection.may_encode_twice = False
    return packet
