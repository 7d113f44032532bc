"""What both bridges do in a conversation: take turns with the program, and type for it."""

import asyncio
import secrets

from bots.chat import Chat
from bots.client import Player
from bots.typist import Typist

UNSEEN_KEY_SECONDS = 0.01
"""When only whole messages are seen, keys go as fast as the server lets a seat type."""


class OneAtATime:
    """The newest conversation takes the program over, so that practice never holds up a round."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._playing: asyncio.Task[None] | None = None
        self._floor = asyncio.Lock()

    async def play(self, chat: Chat) -> None:
        if self._playing:
            self._playing.cancel()
        self._playing = asyncio.current_task()
        async with self._floor:
            await self._player(chat)


async def type_out(chat: Chat, batches: asyncio.Queue[list[str]]) -> None:
    """Keeps a program's own rhythm and words. Only keys that pile up get a typist's rhythm."""
    typist = Typist(secrets.randbits(31))
    while True:
        keys = await batches.get()
        while not batches.empty():
            keys += batches.get_nowait()
        for delay, key in typist.exactly(keys):
            await asyncio.sleep(UNSEEN_KEY_SECONDS if chat.whole_messages else delay)
            await chat.wait_out_pause()
            chat.press(key)
