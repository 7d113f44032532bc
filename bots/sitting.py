"""Holding a seat from a terminal: the link is checked first, and each turn of events is told."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from bots.client import Player, SeatClient
from bots.errors import UserError
from bots.protocol import State

Tell = Callable[[str], None]

REACH_SECONDS = 5
_LINK = re.compile(r"(?:http|ws)(s?://[^/\s]+(?:/[^\s]*)?/seat/[\w-]+)/?", re.ASCII)


def checked_link(text: str) -> str:
    """Asks the server about it without taking the seat, which would say that we are ready."""
    match = _LINK.fullmatch(text.strip())
    if not match:
        raise UserError("LINK should look like http://HOST:8000/seat/…/. Ask the organiser for it.")
    link = f"http{match[1]}/"
    server = link.rpartition("/seat/")[0]
    deadline = time.monotonic() + REACH_SECONDS
    while True:
        try:
            build_opener(ProxyHandler({})).open(link, timeout=REACH_SECONDS).close()
            return link
        except HTTPError as error:
            if error.code == HTTPStatus.NOT_FOUND:
                raise UserError(
                    "This link does not work. Ask the organiser for a new one."
                ) from None
            cause: object = f"it answered {error.code}"
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
        if time.monotonic() > deadline:
            raise UserError(f"{server}: cannot reach Parlour there ({cause}). Is it running?")
        time.sleep(0.5)


async def sit(link: str, player: Player, tell: Tell) -> None:
    """Returns once the contest's result is revealed. Until then a round may yet be replayed."""
    client = SeatClient(link, player)
    holding = asyncio.create_task(client.run())
    narrating = asyncio.create_task(_narrate(client, tell))
    try:
        done, _ = await asyncio.wait([holding, narrating], return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        holding.cancel()
        narrating.cancel()


async def _narrate(client: SeatClient, tell: Tell) -> None:
    state, told = None, ""
    while not (state and state.step == "revealed"):
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                state = await client.states.get()
        if state:
            news = _describe(state) if client.is_connected else "The connection dropped. Retrying."
            if news != told:
                tell(told := news)


def _describe(state: State) -> str:
    match state.step:
        case "chat":
            return "Talking to a judge."
        case "paused":
            return "The round is paused."
        case "done":
            return "Seated, with no more rounds to play. Ctrl-C leaves."
        case "revealed":
            return "The contest is over."
    return f"Seated, and waiting for {f'round {state.round}' if state.round else 'a round'}."
