"""PMI-IR as a built-in bot. Tantivy and NumPy load only when a function needs them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bots.engine import Bot, Progress, stage
from bots.megahal import engine as megahal
from bots.pmi.manifest import is_index
from bots.pmi.starter import default_index, prepare_default_index


def is_prepared(home: Path) -> bool:
    return is_index(default_index(home)) and megahal.is_prepared(home)


def prepare(home: Path, progress: Progress) -> None:
    # The index comes first, because MegaHAL's own job may be building its brain meanwhile.
    prepare_default_index(home, stage(progress, 0, 0.5))
    megahal.prepare(home, stage(progress, 0.5, 1))


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> Bot:
    from bots.pmi.contestant import Contestant
    from bots.pmi.index import current_index

    prepare(home, lambda share, note: None)
    current_index(default_index(home))  # So that no judge waits for it to open.
    return Contestant(default_index(home), megahal.load(home, folder, {}))
