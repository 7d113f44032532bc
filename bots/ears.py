"""Tells when a judge has said something, since not all of them press Return."""

import asyncio
from os.path import commonprefix

from bots.chat import Chat

LULL = 4.0
"""A judge who has stopped for this long after a full stop or question mark has finished."""
LONG_LULL = 9.0
"""The same, in the middle of a sentence."""


def _now() -> float:
    return asyncio.get_running_loop().time()


class Ears:
    """Hands over each thing that the judge says once, whether or not Return ends it."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._taken = ""
        """The part of the judge's unfinished line that has been handed over."""

    async def listen(self) -> tuple[list[str], float]:
        """What the judge says next, and when they finished saying it."""
        while True:
            if lines := self.ended_lines():
                return lines, _now()
            if not self._news(self._chat.their_line):
                await self._chat.wait_for_key()
            elif not await self._chat.wait_for_key(self._lull()):
                quiet_since = _now() - self._lull()
                if lines := self._everything():
                    return lines, quiet_since

    async def hear_out(self, deadline: float) -> list[str]:
        """What the judge adds, waiting until the deadline for a line that is under way."""
        while self._news(self._chat.their_line) and (left := deadline - _now()) > 0:
            lull = self._lull()
            if not await self._chat.wait_for_key(min(lull, left)) and lull < left:
                return self._everything()
        return self.ended_lines()

    def ended_lines(self) -> list[str]:
        lines = self._chat.read()
        if lines:
            lines[0], self._taken = self._news(lines[0]), ""
        elif not self._chat.their_line:
            self._taken = ""
        return [line for line in lines if line]

    def _everything(self) -> list[str]:
        lines = self.ended_lines()
        news, self._taken = self._news(self._chat.their_line), self._chat.their_line
        return [*lines, news] if news else lines

    def _news(self, line: str) -> str:
        if not self._taken:
            return line.strip()
        news = line[len(commonprefix([self._taken, line])) :].strip()  # noqa: RUF071 - not paths
        # A question mark that comes late is no new question.
        return news if news.strip(".?!") else ""

    def _lull(self) -> float:
        finished = self._chat.their_line.rstrip().endswith(tuple(".?!。？！؟"))
        return LULL if finished else LONG_LULL
