"""An entrant's own program, given one seat in a rehearsal."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NoReturn

from channels.db import database_sync_to_async

from bots.chat import Chat
from bots.errors import UserError
from contest.models import Participant
from contest.serving.children import APART, stop

PLACEHOLDER = "{link}"
ARRIVAL_SECONDS = 60

# Ends the command and all that it started once our end of the pipe closes, even if we are killed.
_WATCHDOG = """exec 3<&0 </dev/null
(trap '' TERM; read _ <&3; kill 0; sleep 2; kill -9 0) >/dev/null 2>&1 &
"""
_REHEARSALS_OWN = ("PARLOUR_REHEARSAL", "PARLOUR_SUPERVISED")


def _ending_with_us(command: str) -> str:
    if sys.platform == "win32":
        from contest.windows import end_descendants_with_us

        end_descendants_with_us()
        return command
    return _WATCHDOG + command


class Guest:
    def __init__(self, command: str, entry: Participant) -> None:
        self._command = command
        self._entry = entry
        in_order = entry.conversations.order_by("pairing__round__number")
        self.conversations = list(in_order.values_list("key", flat=True))

    async def attend(self, server_url: str) -> NoReturn:
        """Runs the command until it is cancelled. Raises if the rounds would wait for ever."""
        link = server_url + self._entry.get_absolute_url()
        environment = {k: v for k, v in os.environ.items() if k not in _REHEARSALS_OWN}
        # So that the command finds `parlour` when its virtual environment is not activated.
        environment["PATH"] = os.pathsep.join(
            [*os.get_exec_path(), str(Path(sys.executable).parent)]
        )
        process = subprocess.Popen(
            _ending_with_us(self._command.replace(PLACEHOLDER, link)),
            shell=True,
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            env=environment,
            **APART,
        )
        try:
            await self._watch(process)
        finally:
            stop(process)

    async def _watch(self, process: subprocess.Popen[bytes]) -> NoReturn:
        seen_at = time.monotonic()
        while True:
            await asyncio.sleep(0.25)
            await database_sync_to_async(self._entry.refresh_from_db)()
            if status := process.poll():
                raise UserError(f"--guest: the command ended with status {status}.")
            if self._entry.is_connected:
                seen_at = time.monotonic()
            elif time.monotonic() - seen_at > ARRIVAL_SECONDS:
                raise UserError(
                    f"--guest: the program was away from its seat for {ARRIVAL_SECONDS} seconds."
                    f" It must connect to {PLACEHOLDER} and stay until the rehearsal ends."
                )

    def lines_received(self, chats: set[Chat]) -> list[str]:
        """Its finished lines, as the judges read them."""
        return [
            line.text
            for key in self.conversations
            for chat in chats
            if chat.id == key
            for line in chat.screen.lines
            if line.ended and line.text and not line.mine
        ]
