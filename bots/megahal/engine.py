"""MegaHAL as a built-in bot. NumPy and Numba load only when a function needs them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from bots.engine import Progress
from bots.megahal.options import ORDER, Options, utterances

if TYPE_CHECKING:
    from bots.megahal.talk import MegaHAL


def default_brain(home: Path) -> Path:
    # Raise the number when the corpus filter or the file format changes.
    return home / "megahal" / "default-1.brain"


def is_prepared(home: Path) -> bool:
    return default_brain(home).exists()


def prepare(home: Path, progress: Progress) -> None:
    if is_prepared(home):
        return
    path = default_brain(home)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if is_prepared(home):
            return
        progress(0.0, "Filtering the chat corpus")
        cache_compiled_code(home)
        from bots.corpus import sentences
        from bots.megahal.brain import save_brain
        from bots.megahal.lesson import Lesson
        from bots.megahal.talk import MegaHAL

        lines = sentences()
        progress(0.4, "Training MegaHAL")
        lesson = Lesson(ORDER)
        lesson.add_lines(lines)
        brain = lesson.brain()
        progress(0.7, "Compiling MegaHAL")
        MegaHAL(brain).talk(0).reply("Hello")
        save_brain(brain, path)
        progress(1.0, "MegaHAL is ready")


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> "MegaHAL":
    options = Options.of(settings)
    cache_compiled_code(home)
    from bots.megahal.brain import open_brain
    from bots.megahal.memory import Memory
    from bots.megahal.talk import MegaHAL

    if not options.brain:
        prepare(home, lambda share, doing: None)
    brain = open_brain(folder / options.brain if options.brain else default_brain(home))
    memory = Memory(folder) if options.keep else None
    bot = MegaHAL(brain, options.rule, utterances(options.persona_text), memory)
    bot.talk(0).reply("Hello")  # So that no judge waits for Numba.
    return bot


def cache_compiled_code(home: Path) -> None:
    """Call before Numba loads. It caches beside the source, or if that is read-only, in `home`."""
    if not os.access(Path(__file__).parent, os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(home / "megahal" / "compiled"))
