"""A seat's WebSocket: its hello, then its frames."""

import asyncio
from functools import partial

from bots.protocol import MAX_FRAME_CHARS, VERSION, CloseCode, Hello
from contest.site.messages import Message, Receive, Scope, Send
from judging.live.accepting import serve_socket
from judging.live.hub import Hub
from judging.live.limits import Refusal
from judging.live.outlet import Outlet
from judging.live.seat import parse

HELLO_SECONDS = 10


async def seat_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await serve_socket(scope, receive, send, partial(_read, scope["hub"]))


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


def _is_readable(message: Message, outlet: Outlet) -> bool:
    if len(message.get("text") or "") > MAX_FRAME_CHARS:
        outlet.close(CloseCode.TOO_LARGE, f"A frame holds at most {MAX_FRAME_CHARS:,} characters.")
    return outlet.is_open and message["type"] == "websocket.receive"
