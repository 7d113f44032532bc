"""Daphne, tuned for many small frames."""

import asyncio
import signal
from collections.abc import Callable

from bots.protocol import MAX_FRAME_CHARS
from contest.serving.address import Address
from contest.serving.children import supervising
from contest.serving.reactor import install_reactor
from contest.site.asgi import application

# Above the protocol's own limit, so that a frame that is a little too large is told why.
MAX_MESSAGE_BYTES = MAX_FRAME_CHARS * 8
LISTEN_BACKLOG = 1024


def run_server(
    address: Address, on_listening: Callable[[], None], children: list[list[str]]
) -> None:
    """Returns after Ctrl-C or SIGTERM. `children` are the commands to keep running beside it."""
    # Twisted leaves Ctrl-C alone if it was inherited as ignored, as it is from a script's `&`.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    install_reactor()
    from contest.serving.bodies import BoundedServer

    server = BoundedServer(
        application,
        endpoints=[f"tcp:port={address.port}:interface={address.host}:backlog={LISTEN_BACKLOG}"],
        websocket_timeout=-1,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_max_frame_size=MAX_MESSAGE_BYTES,
        ready_callable=lambda: asyncio.get_event_loop().call_soon(on_listening),
    )
    # Last, so that they do not slow the server's own loading.
    with supervising(children):
        server.run()
