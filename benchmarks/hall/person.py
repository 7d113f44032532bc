"""One simulated person's way from the study's link to the debrief."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from random import Random
from secrets import token_hex
from time import monotonic

from yarl import URL

from benchmarks.hall.browser import Browser, Page
from benchmarks.hall.seat import KeyLedger, SeatSocket
from bots.typist import Typist
from judging.rehearsal.people import QUESTIONS

ANSWERS = ["Fine thanks, a bit nervous", "Hard to say, really", "ask me something easier"]
READING_SECONDS = (1, 3)
PATIENCE_SECONDS = 8
# So that no key is in flight at the end, when it would rightly be saved but not shown.
LAST_KEY_SECONDS = 1
# Keys closer together than this are spaced out on purpose, which is not lateness.
LEAST_GAP_SECONDS = 0.03
STEP = re.compile(r'id="scene"[^>]* data-step="(\w+)"')


@dataclass
class Record:
    """What the whole hall met."""

    keys: KeyLedger
    page_seconds: list[float] = field(default_factory=list)
    pairing_seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)


class Person:
    def __init__(self, browser: Browser, record: Record, number: int, is_hurried: bool) -> None:
        """Someone in a hurry clicks at once, and has no time to read."""
        self._browser = browser
        self._record = record
        self._random = Random(number)
        self._is_hurried = is_hurried
        self._socket: SeatSocket | None = None
        self._ready_at = 0.0
        self._steps_taken: set[tuple[str, int | None]] = {("ready", 0), ("wait", 0)}

    async def reach_waiting_page(self, link: URL, with_script: bool = True) -> None:
        """Without the page's script, there is no socket, and each form loads a whole page."""
        self._page = await self._browser.go(link)
        await self._send_form("ready", action="agree", page_showing=token_hex())
        if with_script:
            socket = await self._browser.session.ws_connect(self._page.url)
            self._socket = SeatSocket(socket, self._record.keys)
        if self._socket and self._is_hurried:
            await self._socket.next_state()
        await self._send_form("wait|chat", action="ready")

    async def play(self) -> None:
        while self._socket:
            state = await self._socket.next_state()
            if (state.step, state.round) in self._steps_taken:
                continue
            self._steps_taken.add((state.step, state.round))
            if state.step == "chat":
                self._record.pairing_seconds.append(monotonic() - self._ready_at)
                await self._chat(self._socket)
                continue
            if state.step != _step_of(self._page):
                await self._fetch()
            if state.step == "ready":
                await self._send_form("wait|chat", action="ready")
            elif state.step == "verdict":
                guess = {"human": self._random.choice(["left", "right"]), "confidence": "50"}
                await self._send_form("ready|done", action="verdict", reason="Simulated", **guess)
            elif state.step == "done":
                return

    async def leave(self) -> None:
        if self._socket:
            await self._socket.close()

    async def _send_form(self, expected_steps: str, **fields: str) -> None:
        if not self._is_hurried:
            await asyncio.sleep(self._random.uniform(*READING_SECONDS))
        if fields["action"] == "ready":
            self._ready_at = monotonic()
        await self._fetch(self._page.hidden_fields | fields)
        if _step_of(self._page) not in expected_steps.split("|"):
            raise ConnectionError(f"{fields['action']} led to step {_step_of(self._page)!r}")

    async def _fetch(self, form: dict[str, str] | None = None) -> None:
        url = self._page.url.with_query(scene="") if self._socket else self._page.url
        self._page = await self._browser.go(url, form, by_script=bool(self._socket))

    async def _chat(self, socket: SeatSocket) -> None:
        """The judge asks both panes at once and waits for both. A hidden human answers."""
        panes = [one for one in socket.panes if one.ends_at > monotonic()]
        is_judge = panes[0].is_judges

        async def listen() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS if is_judge else None):
                    for pane in panes:
                        await pane.has_heard_a_line.wait()
            for pane in panes:
                pane.has_heard_a_line.clear()

        with suppress(TimeoutError):
            async with asyncio.timeout(panes[0].ends_at - monotonic() - LAST_KEY_SECONDS):
                if not is_judge:
                    await listen()
                while True:
                    line = self._random.choice(QUESTIONS if is_judge else ANSWERS)
                    for seconds, key in _typed(line, self._random.randrange(20)):
                        await asyncio.sleep(max(seconds, LEAST_GAP_SECONDS))
                        for pane in panes:
                            await socket.press(pane, key)
                    await listen()


@cache
def _typed(line: str, seed: int) -> list[tuple[float, str]]:
    return list(Typist(seed).line(line))


def _step_of(page: Page) -> str:
    found = STEP.search(page.html)
    return found[1] if found else ""
