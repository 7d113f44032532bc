"""A seat's socket, as its page uses it. Each key is timed and checked at the other end."""

import asyncio
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from time import monotonic

import aiohttp
import msgspec

from bots import protocol
from bots.protocol import BACKSPACE, RETURN

_decode = msgspec.json.Decoder(protocol.ServerFrame).decode


@dataclass
class KeyLedger:
    """What everyone has typed and read."""

    on_their_way: defaultdict[tuple[str, bool], deque[tuple[float, str]]] = field(
        default_factory=lambda: defaultdict(deque)
    )
    """By conversation, and whether its judge typed them."""
    with_people: set[str] = field(default_factory=set)
    """The conversations whose partner is one of the hall."""
    read: Counter[tuple[str, bool]] = field(default_factory=Counter)
    typed: int = 0
    from_programs: int = 0
    wrong: int = 0
    seconds_to_judges: list[float] = field(default_factory=list)
    seconds_from_judges: list[float] = field(default_factory=list)

    def note_typed(self, conversation: str, by_judge: bool, key: str) -> None:
        self.typed += 1
        self.on_their_way[conversation, by_judge].append((monotonic(), key))

    def note_read(self, conversation: str, by_judge: bool, key: str) -> None:
        self.read[conversation, by_judge] += 1
        if conversation not in self.with_people:
            self.from_programs += 1
        elif waiting := self.on_their_way[conversation, not by_judge]:
            typed_at, typed = waiting.popleft()
            self.wrong += typed != key
            times = self.seconds_to_judges if by_judge else self.seconds_from_judges
            times.append(monotonic() - typed_at)
        else:
            self.wrong += 1

    def note_replayed(self, conversation: str, by_judge: bool, keys: int) -> None:
        """A socket that opens in the middle of a game is sent its first `keys` all at once."""
        for _ in range(keys - self.read[conversation, by_judge]):
            waiting = self.on_their_way[conversation, not by_judge]
            self.note_read(conversation, by_judge, waiting[0][1] if waiting else "")

    @property
    def undelivered(self) -> int:
        return sum(
            len(keys) for (at, _), keys in self.on_their_way.items() if at in self.with_people
        )


@dataclass
class OpenPane:
    conversation: str
    is_judges: bool
    ends_at: float
    seq: int = 0
    length: int = 0
    has_heard_a_line: asyncio.Event = field(default_factory=asyncio.Event)


class SeatSocket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, ledger: KeyLedger) -> None:
        self.panes: list[OpenPane] = []
        self._states: asyncio.Queue[protocol.State | Exception] = asyncio.Queue()
        self._socket = socket
        self._ledger = ledger
        self._listening = asyncio.create_task(self._listen())

    async def next_state(self) -> protocol.State:
        if isinstance(state := await self._states.get(), Exception):
            raise state
        return state

    async def close(self) -> None:
        self._listening.cancel()
        await self._socket.close()

    async def press(self, pane: OpenPane, key: str) -> None:
        pane.seq += 1
        stamp = (pane.conversation, pane.seq, _now_ms())
        self._ledger.note_typed(pane.conversation, pane.is_judges, key)
        if key == RETURN:
            pane.length = 0
            await self._send(protocol.EndLine(*stamp))
        elif key == BACKSPACE:
            pane.length -= 1
            await self._send(protocol.Edit(*stamp, at=pane.length, deleted=1))
        else:
            pane.length += 1
            await self._send(protocol.Edit(*stamp, at=pane.length - 1, text=key))

    async def _send(self, frame: protocol.Frame) -> None:
        await self._socket.send_frame(msgspec.json.encode(frame), aiohttp.WSMsgType.TEXT)

    async def _listen(self) -> None:
        await self._send(protocol.Hello(protocol.VERSION, _now_ms()))
        async for message in self._socket:
            match frame := _decode(message.data):
                case protocol.Key():
                    pane = next(one for one in self.panes if one.conversation == frame.conversation)
                    self._ledger.note_read(pane.conversation, pane.is_judges, frame.key)
                    if frame.key == RETURN:
                        pane.has_heard_a_line.set()
                case protocol.Ping():
                    await self._send(protocol.Pong(frame.id, _now_ms()))
                case protocol.Open():
                    ends_at = monotonic() + frame.remaining / 1000
                    self.panes.append(OpenPane(frame.conversation, bool(frame.side), ends_at))
                    if not frame.side:
                        self._ledger.with_people.add(frame.conversation)
                    self._ledger.note_replayed(frame.conversation, bool(frame.side), frame.cursor)
                case protocol.State():
                    self._states.put_nowait(frame)
                case protocol.Error():
                    self._states.put_nowait(ConnectionError(frame.message))
        self._states.put_nowait(ConnectionError(f"closed with {self._socket.close_code}"))


def _now_ms() -> int:
    return int(monotonic() * 1000)
