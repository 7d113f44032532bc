"""uvicorn's WebSocket, with a direct way in and out for the short text frames that keys are.

Through ASGI each costs a queue, a pause in reading and the waking of two tasks, which together take
twice as long as everything that Parlour does with a key. Anything else still goes through uvicorn:
the handshake, pings, closing, and every frame that is long, split, joined to another or invalid.
The layout of a frame is in RFC 6455, section 5.2.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode, apply_mask

from contest.serving import limits

MAX_DIRECT_BYTES = 1024
WHOLE_TEXT = 0x81
MASKED = 0x80
MASK_BYTES = 4
# A payload of under 126 bytes has its size in the second byte. These two say that it comes next.
SIZE_BYTES = {126: 2, 127: 8}
_SHORT_HEADS = [bytes([WHOLE_TEXT, size]) for size in range(126)]


class DirectSocket(WebSocketsSansIOProtocol):
    """The application finds it in its scope, as `scope["state"]["direct_socket"]`."""

    def __init__(self, *, app_state: dict[str, Any], **options: Any) -> None:
        super().__init__(app_state=app_state | {"direct_socket": self}, **options)
        self.on_text: Callable[[str], None] | None = None
        """While set, it is given what it can be, in order with what comes through ASGI."""
        self._has_handshake = False
        self._unread_messages = 0
        self._cut_head = b""
        self._bytes_to_come = 0
        self._stall: asyncio.TimerHandle | None = None

    def write_text(self, payload: bytes) -> None:
        if not self.transport.is_closing():
            if len(payload) < len(_SHORT_HEADS):
                self.transport.write(_SHORT_HEADS[len(payload)] + payload)
            else:
                self.transport.write(Frame(Opcode.TEXT, payload).serialize(mask=False))

    def data_received(self, data: bytes) -> None:
        is_uvicorns_turn = self._unread_messages or self._bytes_to_come or self._cut_head
        if self.on_text and not is_uvicorns_turn and (text := _text_of_lone_frame(data)):
            self.on_text(text)
            return
        if self._has_handshake:
            self._follow_frames(data)
        self._has_handshake = True
        super().data_received(data)

    async def receive(self) -> Any:
        message = await super().receive()
        self._unread_messages -= message["type"] == "websocket.receive"
        return message

    def _follow_frames(self, data: bytes) -> None:
        """Keeps track of where frames end, so that the middle of one is never taken for a start."""
        data, at = self._cut_head + data, self._bytes_to_come
        while at + 2 <= len(data):
            size = data[at + 1] & ~MASKED
            mask_at = at + 2 + SIZE_BYTES.get(size, 0)
            if mask_at > len(data):
                break
            if size in SIZE_BYTES:
                size = int.from_bytes(data[at + 2 : mask_at])
            self._unread_messages += data[at] & 0x0F in (Opcode.TEXT, Opcode.BINARY)
            at = mask_at + MASK_BYTES + size
        self._cut_head, self._bytes_to_come = data[at:], max(0, at - len(data))

    def pause_writing(self) -> None:
        # uvicorn closes a socket only once all is written, which to a stalled reader is never.
        self._stall = self.loop.call_later(limits.PONG_SECONDS, self.transport.abort)
        super().pause_writing()

    def resume_writing(self) -> None:
        if self._stall:
            self._stall.cancel()
        super().resume_writing()


def _text_of_lone_frame(data: bytes) -> str | None:
    """None unless the data is exactly one short, valid frame that holds a whole text message."""
    if not 8 <= len(data) <= MAX_DIRECT_BYTES or data[0] != WHOLE_TEXT:
        return None
    if data[1] == MASKED | 126:
        size, start = int.from_bytes(data[2:4]), 8
    elif MASKED <= data[1] < MASKED | 126:
        size, start = data[1] - MASKED, 6
    else:
        return None
    if start + size != len(data):
        return None
    try:
        return apply_mask(data[start:], data[start - MASK_BYTES : start]).decode()
    except UnicodeDecodeError:
        return None
