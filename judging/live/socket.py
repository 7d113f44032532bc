"""A seat's WebSocket, as plain ASGI: a Channels consumer would cost a thread hop for every key."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from bots.protocol import MAX_FRAME_CHARS, VERSION, CloseCode, Hello
from judging.live.hub import Hub
from judging.live.limits import Refusal
from judging.live.outlet import Outlet, Send
from judging.live.seat import parse

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Reading = Callable[[str, Receive, Outlet], Coroutine[Any, Any, None]]
"""Takes the token in the socket's address, and reads what comes in."""

HELLO_SECONDS = 10


async def seat_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await serve_socket(scope, receive, send, partial(_read, scope["hub"]))


async def serve_socket(scope: Scope, receive: Receive, send: Send, read: Reading) -> None:
    """Accepts a socket, and runs `read` beside its outlet until either of them ends."""
    await receive()
    if not _comes_from_our_page_or_a_program(dict(scope["headers"])):
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    outlet = Outlet(send)
    reading = asyncio.create_task(read(scope["url_route"]["kwargs"]["token"], receive, outlet))
    reading.add_done_callback(lambda _: outlet.stop())
    try:
        await outlet.run()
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


async def _read(hub: Hub, token: str, receive: Receive, outlet: Outlet) -> None:
    hello = await _await_hello(receive, outlet)
    seat = hello and await hub.admit(token, hello, outlet)
    if not seat:
        return
    try:
        while _is_readable(message := await receive(), outlet):
            seat.receive(message.get("text"))
    finally:
        hub.dismiss(seat)


async def _await_hello(receive: Receive, outlet: Outlet) -> Hello | None:
    cause = f'Begin with {{"type": "hello", "version": {VERSION}, "time": <milliseconds>}}.'
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            message = await receive()
        if not _is_readable(message, outlet):
            return None
        frame = parse(message.get("text"))
        if isinstance(frame, Hello) and frame.version == VERSION:
            return frame
    except Refusal as refusal:
        cause += f" {refusal}"
    except TimeoutError:
        pass
    outlet.close(CloseCode.BAD_HELLO, cause)
    return None


def _is_readable(message: dict[str, Any], outlet: Outlet) -> bool:
    if len(message.get("text") or "") > MAX_FRAME_CHARS:
        outlet.close(CloseCode.TOO_LARGE, f"A frame holds at most {MAX_FRAME_CHARS:,} characters.")
    return outlet.is_open and message["type"] == "websocket.receive"
