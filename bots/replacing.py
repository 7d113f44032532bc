"""Putting a finished file in the place of an older one, in one step."""

import time
from contextlib import suppress
from pathlib import Path

TRIES, PAUSE_SECONDS = 40, 0.05


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while either is open, as it is for a moment to a reader or a virus check."""
    for _ in range(TRIES):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(PAUSE_SECONDS)
    draft.replace(path)
