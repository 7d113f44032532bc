"""A seat's WebSocket: its hello, then its frames."""

import asyncio
from functools import partial

from bots.protocol import MAX_FRAME_CHARS, VERSION, CloseCode, Hello
from contest.site.messages import Message, Receive, Scope, Send
from judging.live.accepting import serve_socket
from judging.live.connection import parse
from judging.live.hub import Hub
from judging.live.limits import RefusedFrame
from judging.live.send_queue import SendQueue

HELLO_SECONDS = 10


async def seat_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await serve_socket(scope, receive, send, partial(_read, scope["hub"]))


async def _read(hub: Hub, token: str, receive: Receive, send_queue: SendQueue) -> None:
    hello = await _await_hello(receive, send_queue)
    seat = hello and await hub.admit(token, hello, send_queue)
    if not seat:
        return
    if send_queue.direct:
        send_queue.direct.on_text = seat.receive
    try:
        while _is_readable(message := await receive(), send_queue):
            seat.receive(message.get("text"))
    finally:
        hub.dismiss(seat)


async def _await_hello(receive: Receive, send_queue: SendQueue) -> Hello | None:
    cause = f'Begin with {{"type": "hello", "version": {VERSION}, "time": <milliseconds>}}.'
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            message = await receive()
        if not _is_readable(message, send_queue):
            return None
        frame = parse(message.get("text"))
        if isinstance(frame, Hello) and frame.version == VERSION:
            return frame
    except RefusedFrame as refusal:
        cause += f" {refusal}"
    except TimeoutError:
        pass
    send_queue.close(CloseCode.BAD_HELLO, cause)
    return None


def _is_readable(message: Message, send_queue: SendQueue) -> bool:
    if len(message.get("text") or "") > MAX_FRAME_CHARS:
        send_queue.close(
            CloseCode.TOO_LARGE, f"A frame holds at most {MAX_FRAME_CHARS:,} characters."
        )
    return send_queue.is_open and message["type"] == "websocket.receive"
