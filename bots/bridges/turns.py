"""What both bridges do in a conversation: take turns with the program, and type for it."""

import asyncio
import secrets

from bots.chat import Chat
from bots.client import Player
from bots.typist import Typist

UNSEEN_KEY_SECONDS = 0.01
"""When only whole messages are seen, keys go as fast as the server lets a seat type."""


def one_at_a_time(player: Player) -> Player:
    """The newest conversation takes the program over, so that practice never holds up a round."""
    playing: asyncio.Task[None] | None = None
    floor = asyncio.Lock()

    async def play(chat: Chat) -> None:
        nonlocal playing
        if playing:
            playing.cancel()
        playing = asyncio.current_task()
        async with floor:
            await player(chat)

    return play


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
