"""uvicorn, held to the same limits as Daphne."""

import asyncio
import signal
import socket
from collections.abc import Callable

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from contest.serving import limits
from contest.serving.address import Address
from contest.serving.direct_socket import DirectSocket
from contest.site.messages import Application

STOP_SECONDS = 1


class HttpWithIdleLimit(H11Protocol):
    """uvicorn times a connection only between requests, and would wait for ever on half of one."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle_timer = self.loop.call_later(limits.IDLE_SECONDS, self._close_if_waiting)

    def data_received(self, data: bytes) -> None:
        self._idle_timer.cancel()
        super().data_received(data)
        has_become_a_socket = self.transport.get_protocol() is not self
        if not has_become_a_socket:
            self._idle_timer = self.loop.call_later(limits.IDLE_SECONDS, self._close_if_waiting)

    def connection_lost(self, error: Exception | None) -> None:
        self._idle_timer.cancel()
        super().connection_lost(error)

    def _close_if_waiting(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()


class AnnouncingServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_listening: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_listening = on_listening

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_listening()


def prepare(
    application: Application, address: Address, on_listening: Callable[[], None]
) -> Callable[[], None]:
    config = uvicorn.Config(
        application,
        host=str(address.host),
        port=address.port,
        backlog=limits.LISTEN_BACKLOG,
        loop="contest.serving.event_loop:new_event_loop",
        # Not httptools, which takes headers of any size.
        http=HttpWithIdleLimit,
        h11_max_incomplete_event_size=limits.MAX_HEADER_BYTES,
        timeout_keep_alive=limits.IDLE_SECONDS,
        timeout_graceful_shutdown=STOP_SECONDS,
        ws=DirectSocket,
        ws_max_size=limits.MAX_MESSAGE_BYTES,
        ws_ping_interval=limits.PING_SECONDS,
        ws_ping_timeout=limits.PONG_SECONDS,
        ws_per_message_deflate=False,
        # PARLOUR_PROXIES says whom to believe. uvicorn would believe anyone on this machine.
        proxy_headers=False,
        lifespan="off",
        log_config=None,
        access_log=False,
    )
    server = AnnouncingServer(config, on_listening)
    # Once it has stopped, uvicorn raises the signal again, which would end us before our children.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, server.handle_exit)
    return server.run
