"""Child processes that are restarted when they die, and that never outlive their parent."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

logger = logging.getLogger(__name__)

# -P, so that a user's own analysis.py in the current folder is not taken for our package.
PARLOUR = [sys.executable, "-P", "-m", "contest.site.cli"]
SUPERVISED = "PARLOUR_SUPERVISED"
# So that Ctrl-C reaches the parent alone.
APART: dict[str, Any]
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}
RESTART_SECONDS = 1
STOP_SECONDS = 2


def spawn(
    *arguments: str,
    stdout: int | None = subprocess.DEVNULL,
    environment: dict[str, str] | None = None,
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*PARLOUR, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        env=os.environ | {SUPERVISED: "1"} | (environment or {}),
        **APART,
    )


def stop(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=STOP_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def follow_parent() -> None:
    """Exits when the parent closes our input, which even a parent that is killed does.

    Nothing needs tidying first: files are replaced whole, and an unfinished job is run again.
    """

    def wait(pipe: int) -> None:
        os.read(pipe, 1)
        os._exit(0)

    if os.environ.get(SUPERVISED):
        # On Windows, loading NumPy hangs while a thread reads standard input (numpy#24290).
        pipe = os.dup(0)
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        Thread(target=wait, args=[pipe], daemon=True).start()


@contextmanager
def supervising(commands: list[list[str]]) -> Iterator[None]:
    children = [spawn(*command) for command in commands]
    stopping = Event()

    def watch() -> None:
        while not stopping.wait(RESTART_SECONDS):
            for index, child in enumerate(children):
                if child.poll() is not None:
                    logger.warning("parlour %s stopped, and is starting again", commands[index][0])
                    stop(child)
                    children[index] = spawn(*commands[index])

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children:
            stop(child)
