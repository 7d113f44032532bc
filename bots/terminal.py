"""Holding a seat from a terminal: the link is checked first, and each turn of events is told."""

import asyncio
import hashlib
import re
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from bots.chat import Chat
from bots.client import Player, SeatClient
from bots.engine import Bot
from bots.errors import UserError
from bots.player import answer_at_once, make_room_for_slow_bots, play

Tell = Callable[[str], None]

REACH_SECONDS = 5
WAITING = "Seated, and waiting for a round."
DROPPED = "The connection dropped. Retrying."
ELIMINATED = (
    "Your program was eliminated in the selection round, so it will not play in the final."
    " Ctrl-C leaves."
)
NEWS = {
    "chat": "Talking to a judge.",
    "paused": "The round is paused.",
    "done": "Seated, with no more rounds to play. Ctrl-C leaves.",
    "revealed": "The contest is over.",
}
_LINK = re.compile(r"(?:http|ws)(s?://[^/\s]+(?:/[^\s]*)?/seat/[\w-]+)/?", re.ASCII)


def checked_link(text: str) -> str:
    """Asks the server about it without taking the seat, which would say that we are ready."""
    match = _LINK.fullmatch(text.strip())
    if not match:
        raise UserError("LINK should look like http://HOST:8000/seat/…/. Ask the organiser for it.")
    link = f"http{match[1]}/"
    deadline = time.monotonic() + REACH_SECONDS
    while cause := _why_unreachable(link):
        if time.monotonic() > deadline:
            server = link.rpartition("/seat/")[0]
            raise UserError(f"{server}: cannot reach Parlour there ({cause}). Is it running?")
        time.sleep(0.5)
    return link


def _why_unreachable(link: str) -> str:
    try:
        build_opener(ProxyHandler({})).open(link, timeout=REACH_SECONDS).close()
    except HTTPError as error:
        if error.code == HTTPStatus.NOT_FOUND:
            raise UserError("This link does not work. Ask the organiser for a new one.") from None
        return f"it answered {error.code}"
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        return getattr(reason, "strerror", None) or str(reason) or "no answer"
    return ""


async def seat_bot(link: str, bot: Bot, tell: Tell) -> int:
    """Returns how many conversations it had."""
    played = set()

    async def player(chat: Chat) -> None:
        played.add(chat.id)
        # So that a restarted program types as the same person. No judge knows the link.
        seed = int.from_bytes(hashlib.sha256(f"{link}{chat.id}".encode()).digest()[:4]) >> 1
        talk = await asyncio.to_thread(bot.talk, seed)
        try:
            await (answer_at_once(chat, talk) if chat.is_trial else play(chat, talk, seed))
        finally:
            await asyncio.to_thread(talk.finish)

    make_room_for_slow_bots()
    await hold_seat(link, player, tell)
    return len(played)


async def hold_seat(link: str, player: Player, tell: Tell) -> None:
    """Returns once the contest's result is revealed. Until then a round may yet be replayed."""
    client = SeatClient(link, player)
    tasks = [asyncio.create_task(client.run()), asyncio.create_task(_tell_news(client, tell))]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()


async def _tell_news(client: SeatClient, tell: Tell) -> None:
    state, told = await client.states.get(), ""
    while True:
        # An eliminated program keeps its seat, since the organiser may undo the choice.
        news = ELIMINATED if state.eliminated else NEWS.get(state.step, WAITING)
        news = news if client.is_connected else DROPPED
        if news != told:
            tell(told := news)
        if state.step == "revealed":
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                state = await client.states.get()
