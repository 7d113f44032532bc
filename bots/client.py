"""A seat held by a program: connecting, reconnecting and resending are done here."""

import asyncio
import logging
import random
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from msgspec import ValidationError, json
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from bots import protocol
from bots.chat import Chat, clock_ms
from bots.errors import UserError

logger = logging.getLogger(__name__)

Player = Callable[[Chat], Coroutine[Any, Any, None]]
"""Plays one conversation, and is cancelled when that closes."""

FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 1.0
LONGEST_RETRY_IF_REFUSED_SECONDS = 4.0
"""Each try spends some of the seat's allowance, which must have time to come back."""

_FINAL_ERRORS = {code.name.lower() for code in protocol.FINAL_CLOSE_CODES}
_decode = json.Decoder(protocol.ServerFrame).decode


class SeatClient:
    def __init__(self, link: str, player: Player) -> None:
        self.chats: dict[str, Chat] = {}
        self.states: asyncio.Queue[protocol.State] = asyncio.Queue()
        self._url = "ws" + link.removeprefix("http")
        self._player = player
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._deadlines: dict[str, asyncio.TimerHandle] = {}
        self._outgoing: asyncio.Queue[protocol.SeatFrame] = asyncio.Queue()
        self._open_here: set[str] = set()
        self._last_error = ""
        self._retry_seconds = FIRST_RETRY_SECONDS
        self.is_connected = False

    async def run(self) -> None:
        """Holds the seat until it is cancelled, or the server says that the seat is not ours."""
        try:
            while True:
                longest = LONGEST_RETRY_SECONDS
                with suppress(OSError, WebSocketException):
                    async with connect(self._url, compression=None, proxy=None) as socket:
                        longest = LONGEST_RETRY_IF_REFUSED_SECONDS
                        await self._converse(socket)
                wait = min(self._retry_seconds, longest)
                self._retry_seconds = wait * 2
                await asyncio.sleep(wait * random.uniform(0.5, 1))
        finally:
            for key in list(self._playing):
                self._stop_playing(key)

    async def _converse(self, socket: ClientConnection) -> None:
        self._outgoing = asyncio.Queue()
        self._open_here.clear()
        cursors: dict[str, int | None] = {key: chat.cursor for key, chat in self.chats.items()}
        self._outgoing.put_nowait(protocol.Hello(protocol.VERSION, clock_ms(), cursors))
        sending = asyncio.create_task(self._send_outgoing(socket))
        self.is_connected = True
        try:
            async for message in socket:
                # A newer server may send kinds of frame that this client does not know.
                with suppress(ValidationError):
                    self._handle(_decode(message))
        finally:
            self.is_connected = False
            sending.cancel()
            if socket.close_code in protocol.FINAL_CLOSE_CODES:
                raise UserError(self._last_error)

    async def _send_outgoing(self, socket: ClientConnection) -> None:
        with suppress(WebSocketException):
            while True:
                await socket.send(json.encode(await self._outgoing.get()), text=True)

    def _send_edit(self, edit: protocol.Edit | protocol.EndLine) -> None:
        # Otherwise it waits in the chat's outbox until the conversation is opened again.
        if edit.conversation in self._open_here:
            self._outgoing.put_nowait(edit)

    def _handle(self, frame: protocol.ServerFrame) -> None:
        match frame:
            case protocol.Key() | protocol.Message():
                self.chats[frame.conversation].receive(frame)
            case protocol.Ack() if chat := self.chats.get(frame.conversation):
                chat.acknowledge(frame.seq)
                self._forget_if_settled(chat)
            case protocol.Ping():
                self._outgoing.put_nowait(protocol.Pong(frame.id, clock_ms()))
            case protocol.Open():
                self._open(frame)
            case protocol.Clock():
                self._play_for(self.chats[frame.conversation], frame.remaining)
            case protocol.Close():
                chat = self.chats[frame.conversation]
                chat.closed = True
                self._stop_playing(chat.id)
                self._forget_if_settled(chat)
            case protocol.State():
                self._retry_seconds = FIRST_RETRY_SECONDS
                # It follows the openings, so any other conversation is one that was deleted.
                for key in self.chats.keys() - self._open_here:
                    self._stop_playing(key)
                    self.chats.pop(key).closed = True
                self.states.put_nowait(frame)
            case protocol.Error():
                self._last_error = frame.message
                if frame.code not in _FINAL_ERRORS:
                    logger.warning("The server says: %s", frame.message)

    def _open(self, frame: protocol.Open) -> None:
        chat = self.chats.get(frame.conversation)
        if chat is None or not chat.can_resume_from(frame):
            self._stop_playing(frame.conversation)
            chat = self.chats[frame.conversation] = Chat(frame, self._send_edit)
        chat.acknowledge(frame.seq)
        self._open_here.add(chat.id)
        for edit in chat.outbox:
            self._send_edit(edit)
        self._play_for(chat, frame.remaining)

    def _play_for(self, chat: Chat, remaining_ms: int) -> None:
        """A program stops when the countdown does and goes on with it, as a person's page does."""
        if deadline := self._deadlines.pop(chat.id, None):
            deadline.cancel()
        if not remaining_ms:
            chat.pause()
            return
        chat.go_on()
        if chat.id not in self._playing:
            self._playing[chat.id] = asyncio.create_task(self._play(chat))
        loop = asyncio.get_running_loop()
        self._deadlines[chat.id] = loop.call_later(remaining_ms / 1000, chat.pause)

    async def _play(self, chat: Chat) -> None:
        try:
            await self._player(chat)
        except Exception:
            logger.exception("The program broke down in conversation %s", chat.id)

    def _stop_playing(self, key: str) -> None:
        if key in self._playing:
            self._playing.pop(key).cancel()
        if key in self._deadlines:
            self._deadlines.pop(key).cancel()

    def _forget_if_settled(self, chat: Chat) -> None:
        if chat.closed and not chat.outbox:
            del self.chats[chat.id]
            self._open_here.discard(chat.id)
