"""Simulated people in an open study, a few of whom behave as badly as real ones."""

import asyncio
import random
from contextlib import suppress
from enum import Enum, auto
from itertools import cycle

from bots.chat import Chat
from bots.client import SeatClient
from judging.rehearsal.people import interview, keep_typing, post

ONE_IN = 10
RETRY_SECONDS = 0.5


class Habit(Enum):
    STAYS = auto()
    LEAVES_IN_A_GAME = auto()
    NEVER_GETS_READY = auto()
    CLOSES_THE_TAB_IN_A_GAME = auto()
    FALLS_ASLEEP_IN_A_GAME = auto()


QUITTERS = {Habit.LEAVES_IN_A_GAME, Habit.CLOSES_THE_TAB_IN_A_GAME}
QUITTER_TYPES_SECONDS = 0.3


def habits_of(people: int) -> list[Habit]:
    bad = cycle(habit for habit in Habit if habit != Habit.STAYS)
    return [next(bad) if n % ONE_IN == ONE_IN // 2 else Habit.STAYS for n in range(people)]


async def join(study_link: str, number: int) -> str:
    """Returns the person's own link."""
    query = f"?PROLIFIC_PID=simulated{number}&STUDY_ID=rehearsal&SESSION_ID=s{number}"
    while not (link := await post(study_link + query, action="agree", wording=1)):
        await asyncio.sleep(RETRY_SECONDS)
    return link


class Visitor:
    def __init__(self, link: str, habit: Habit, chats: set[Chat]) -> None:
        self.habit = habit
        self.has_ending = False
        self._link = link
        self._chats = chats
        self._client = SeatClient(link, self._play)
        self._tab = asyncio.create_task(self._client.run())

    def reopen_tab(self) -> None:
        if self._tab.cancelling():
            self._tab = asyncio.create_task(self._client.run())

    async def take_part(self) -> None:
        """Returns once their page says that it is over, or they have closed it."""
        is_awake = self.habit != Habit.NEVER_GETS_READY
        while (state := await self._client.states.get()).step != "done":
            if state.step == "chat" and self.habit != Habit.STAYS and is_awake:
                is_awake = False
                await asyncio.sleep(random.uniform(2, 3) * QUITTER_TYPES_SECONDS)
                if self.habit in QUITTERS:
                    self._tab.cancel()
                    if self.habit == Habit.LEAVES_IN_A_GAME:
                        await post(self._link, action="leave")
                    return
            elif state.step == "ready" and is_awake:
                await post(self._link, action="ready")
            elif state.step == "verdict" and is_awake:
                guess = {"human": random.choice(["left", "right"]), "confidence": 50}
                await post(self._link, action="verdict", round=state.round, **guess)
        self.has_ending = True

    async def _play(self, chat: Chat) -> None:
        self._chats.add(chat)
        if self.habit != Habit.FALLS_ASLEEP_IN_A_GAME:
            # Quitters stop first: a key typed on the way out is rightly saved but never shown.
            seconds = QUITTER_TYPES_SECONDS if self.habit in QUITTERS else None
            with suppress(TimeoutError):
                await asyncio.wait_for(interview(chat) if chat.side else keep_typing(chat), seconds)
