"""Daphne, tuned for many small frames."""

import asyncio
import signal
from collections.abc import Callable

from contest.serving import limits
from contest.serving.address import Address
from contest.serving.daphne_reactor import install_reactor
from contest.site.messages import Application


def prepare(
    application: Application, address: Address, on_listening: Callable[[], None]
) -> Callable[[], None]:
    # Twisted leaves Ctrl-C alone if it was inherited as ignored, as it is from a script's `&`.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    install_reactor()
    from contest.serving.daphne_bodies import BoundedServer

    def on_ready() -> None:
        # Autobahn rounds its timers down to a whole second, so its default of 1 can reset a socket
        # at once, before the other end has read why it was closed.
        server.ws_factory.setProtocolOptions(
            closeHandshakeTimeout=limits.CLOSE_SECONDS, allowNullOrigin=True
        )
        asyncio.get_event_loop().call_soon(on_listening)

    endpoint = f"tcp:port={address.port}:interface={address.host}:backlog={limits.LISTEN_BACKLOG}"
    server = BoundedServer(
        application,
        endpoints=[endpoint],
        ping_interval=limits.PING_SECONDS,
        ping_timeout=limits.PONG_SECONDS,
        websocket_timeout=-1,
        websocket_max_message_size=limits.MAX_MESSAGE_BYTES,
        websocket_max_frame_size=limits.MAX_MESSAGE_BYTES,
        ready_callable=on_ready,
    )
    return server.run
