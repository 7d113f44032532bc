"""Functions for test jobs to call."""

import time
from pathlib import Path

from bots.errors import UserError


def greet(progress, name):
    progress(0.5, "Half way")
    return f"Hello, {name}."


def refuse(progress):
    raise UserError("notes.txt, line 3: that is not text.")


def crash(progress):
    raise KeyError("a secret of the server")


def hang_the_first_time(progress, marker):
    if not Path(marker).exists():
        Path(marker).touch()
        progress(0.25, "Stuck")
        time.sleep(60)
    return "Finished."
