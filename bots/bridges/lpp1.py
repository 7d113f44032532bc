"""The protocol used until 2016: each key is an empty folder called <sequence>.<key>.<sender>."""

import asyncio
import logging
import os
import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from bots.bridges.turns import one_at_a_time, type_out
from bots.chat import Chat
from bots.errors import UserError
from bots.keynames import CHARACTER_OF_KEY, ERASE, NEWLINE, key_named, name_of
from bots.protocol import BACKSPACE, RETURN
from bots.terminal import Tell, hold_seat

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.01
SHORT_NUMBERS = 999_999
_KEY = re.compile(r"([0-9]+)\.(.+)\.(judge|other)", re.DOTALL)
_TO_SEAT = {ERASE: BACKSPACE, NEWLINE: RETURN}


class Folders:
    """The judge program's end of the folders."""

    def __init__(self, for_judge: Path, for_program: Path, short_numbers: bool = False) -> None:
        self._for_judge = for_judge
        self._for_program = for_program
        self._short_numbers = short_numbers
        self._written = 0
        self._seen: set[str] = set()
        for folder in (for_judge, for_program):
            if folder.is_file():
                raise UserError(f"{folder}: this is a file. Name the folder that the program uses.")
            folder.mkdir(parents=True, exist_ok=True)

    def write(self, key: str) -> None:
        if self._short_numbers:
            self._written = self._written % SHORT_NUMBERS + 1
            number = f"{self._written:010}"
        else:
            self._written = max(self._written + 1, time.time_ns() // 1_000)
            number = "{:011}{:07}".format(*divmod(self._written, 1_000_000))
        try:
            (self._for_judge / f"{number}.{name_of(CHARACTER_OF_KEY.get(key, key))}.judge").mkdir()
        except (OSError, UnicodeError) as error:
            logger.warning("One of the judge's keys could not be written: %s", error)

    def read(self) -> list[str]:
        """Takes the program's new keys, in order."""
        found = _keys_in(self._for_program, "other")
        # A listing may miss a folder made while it is read, yet show a later one. So a key is
        # taken only when it, or one after it, was in the listing before too.
        settled = max((n + 1 for n, m in enumerate(found) if m[0] in self._seen), default=0)
        self._seen = {match[0] for match in found[settled:]}
        taken = [match for match in found[:settled] if _remove(self._for_program / match[0])]
        keys = filter(None, (key_named(match[2]) for match in taken))
        return [_TO_SEAT.get(key, key) for key in keys]

    def clear(self) -> None:
        """Keys left over from one judge must not reach the next."""
        for folder, sender in ((self._for_judge, "judge"), (self._for_program, "other")):
            for match in _keys_in(folder, sender):
                _remove(folder / match[0])


def _keys_in(folder: Path, sender: str) -> list[re.Match[str]]:
    names: list[str] = []
    # Some programs clear the folder by making it anew.
    with suppress(FileNotFoundError):
        names = os.listdir(folder)  # noqa: PTH208 - only names are wanted, a hundred times a second
    matches = [match for name in names if (match := _KEY.fullmatch(name)) and match[3] == sender]
    return sorted(matches, key=lambda match: int(match[1]))


def _remove(path: Path) -> bool:
    try:
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
    except OSError:
        return False
    return True


async def bridge_folders(link: str, folders: Folders, tell: Tell) -> None:
    await hold_seat(link, one_at_a_time(partial(_play, folders)), tell)


async def _play(folders: Folders, chat: Chat) -> None:
    folders.clear()
    for key in "".join(line + NEWLINE for line in chat.read()) + chat.their_line:
        folders.write(key)
    chat.on_key = folders.write
    batches: asyncio.Queue[list[str]] = asyncio.Queue()
    typing = asyncio.create_task(type_out(chat, batches))
    try:
        while True:
            if keys := folders.read():
                batches.put_nowait(keys)
            await asyncio.sleep(POLL_SECONDS)
    finally:
        chat.on_key = None
        typing.cancel()
