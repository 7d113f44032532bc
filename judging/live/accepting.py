"""Accepting a WebSocket as plain ASGI: a Channels consumer would cost a thread hop a key."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from contest.site.messages import Receive, Scope, Send
from judging.live.send_queue import SendQueue

Reading = Callable[[str, Receive, SendQueue], Coroutine[Any, Any, None]]
"""Takes the token in the socket's address, and reads what comes in."""


async def serve_socket(scope: Scope, receive: Receive, send: Send, read: Reading) -> None:
    """Accepts a socket, and runs `read` beside its send queue until either of them ends."""
    await receive()
    if not _comes_from_our_page_or_a_program(dict(scope["headers"])):
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    send_queue = SendQueue(send, scope.get("state", {}).get("direct_socket"))
    reading = asyncio.create_task(read(scope["url_route"]["kwargs"]["token"], receive, send_queue))
    reading.add_done_callback(lambda _: send_queue.stop())
    try:
        await send_queue.run()
    finally:
        if not reading.cancel():
            reading.result()


async def no_such_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


def _comes_from_our_page_or_a_program(headers: dict[bytes, bytes]) -> bool:
    # Channels' own validator refuses programs, which send no origin.
    origin = headers.get(b"origin")
    return origin is None or origin.partition(b"://")[2] == headers.get(b"host")
