"""One conversation from a program's seat. It outlives the sockets that carry it."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from bots.protocol import BACKSPACE, MAX_LINE_CHARS, RETURN, Edit, EndLine, Key, Message, Open
from bots.teletype import UNTYPABLE, Paper

_EPOCH = time.time() - time.monotonic()


def clock_ms() -> int:
    """Close to Unix time, but it never steps."""
    return int((_EPOCH + time.monotonic()) * 1000)


class Chat:
    def __init__(self, opening: Open, send: Callable[[Edit | EndLine], None]) -> None:
        self.id = opening.conversation
        self.side = opening.side
        self.whole_messages = opening.whole_messages
        self.paper = Paper(opening.lines)
        self.seq = opening.seq
        """The number of this seat's last edit."""
        self.cursor = opening.cursor
        """How many of the other party's keys, or whole messages, have come."""
        self.outbox: deque[Edit | EndLine] = deque()
        self.closed = False
        self.on_key: Callable[[str], None] | None = None
        """Is told each of the other party's keys as it comes."""
        self._send = send
        self._key_came = asyncio.Event()
        self._has_time = asyncio.Event()
        self._has_time.set()
        self._holds = 0
        self._unread: list[str] = []
        for line in opening.lines:
            if line.ended and line.mine:
                self._unread.clear()
            elif line.ended and line.text.strip():
                self._unread.append(line.text)

    @property
    def my_line(self) -> str:
        """This seat's half-typed line, which a restarted program may find already begun."""
        return self.paper.unfinished(mine=True)

    @property
    def their_line(self) -> str:
        return self.paper.unfinished(mine=False)

    def read(self) -> list[str]:
        """Takes the lines that the other party has ended since the last call."""
        lines, self._unread = self._unread, []
        return lines

    async def wait_for_key(self, seconds: float | None = None) -> bool:
        """Whether the other party struck a key within that time, which a pause starts afresh."""
        self._key_came.clear()
        holds = None
        while holds != self._holds and not self._key_came.is_set():
            await self._has_time.wait()
            holds = self._holds
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._key_came.wait()
        return self._key_came.is_set()

    def hold(self) -> None:
        """The countdown stands at zero, for a pause or for good, and the keyboard is dead."""
        self._holds += 1
        self._has_time.clear()

    def release(self) -> None:
        self._has_time.set()

    async def wait_out_pause(self) -> bool:
        """Whether there was one. Call it before each key, or a pause would swallow the key."""
        was_held = not self._has_time.is_set()
        await self._has_time.wait()
        return was_held

    def press(self, key: str) -> None:
        """Types a character, BACKSPACE or RETURN. What a keyboard would ignore is ignored."""
        length = len(self.my_line)
        edit: Edit | EndLine
        if not self._has_time.is_set():
            return
        if key == RETURN:
            edit = EndLine(self.id, self.seq + 1, clock_ms())
        elif key == BACKSPACE and length:
            edit = Edit(self.id, self.seq + 1, clock_ms(), length - 1, deleted=1)
        elif len(key) == 1 and length < MAX_LINE_CHARS and not UNTYPABLE.match(key):
            edit = Edit(self.id, self.seq + 1, clock_ms(), length, text=key)
        else:
            return
        self.seq += 1
        self.paper.strike(True, key)
        self.outbox.append(edit)
        self._send(edit)

    def say(self, line: str) -> None:
        """Types a whole line at once, and ends it."""
        for key in [*line, RETURN]:
            self.press(key)

    def receive(self, frame: Key | Message) -> None:
        for key in [frame.key] if isinstance(frame, Key) else [*frame.text, RETURN]:
            if key == RETURN and self.their_line.strip():
                self._unread.append(self.their_line)
            self.paper.strike(False, key)
            if self.on_key:
                self.on_key(key)
        self.cursor = frame.n
        self._key_came.set()

    def acknowledge(self, seq: int) -> None:
        while self.outbox and self.outbox[0].seq <= seq:
            self.outbox.popleft()

    def can_resume_from(self, opening: Open) -> bool:
        """Not if the server's record has parted from ours, as after restoring a backup."""
        saved = self.seq - len(self.outbox)
        return opening.cursor == self.cursor and saved <= opening.seq <= self.seq
