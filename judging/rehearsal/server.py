"""The server that a rehearsal plays on."""

import asyncio
import json
import subprocess
from typing import Self

from bots.errors import UserError
from contest.serving.children import spawn, stop


class ThrowawayServer:
    """A real `parlour serve`, which comes back on the same port after being killed."""

    def __init__(self) -> None:
        self.url = ""
        self.kills = 0
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _start(self) -> None:
        port = self.url.rpartition(":")[2] or "0"
        arguments = ["serve", "--port", port, "--no-worker", "--no-bots", "--json"]
        self._process = spawn(*arguments, stdout=subprocess.PIPE)
        assert self._process.stdout
        if not (greeting := self._process.stdout.readline()):
            raise UserError("the rehearsal's server did not start.")
        self.url = json.loads(greeting)["url"]

    async def kill_repeatedly(self, times: int, over_seconds: float) -> None:
        for _ in range(times):
            await asyncio.sleep(over_seconds / (times + 1))
            self._process.kill()
            self.kills += 1
            await asyncio.to_thread(self.stop)
            await asyncio.to_thread(self._start)

    def stop(self) -> None:
        stop(self._process)
