"""MegaHAL as a built-in bot. NumPy and Numba load only when a function needs them."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from bots.engine import Progress
from bots.errors import UserError
from bots.megahal.options import ORDER, Options, utterances

if TYPE_CHECKING:
    from bots.megahal.brain import Brain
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


def open_default_brain(home: Path, progress: Progress = lambda share, doing: None) -> "Brain":
    """Builds it first if it is missing or damaged: it holds nothing of the user's."""
    from bots.megahal.brain import open_brain

    prepare(home, progress)
    try:
        return open_brain(default_brain(home))
    except UserError:
        default_brain(home).unlink(missing_ok=True)
    prepare(home, progress)
    return open_brain(default_brain(home))


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> "MegaHAL":
    from bots.megahal.brain import open_brain
    from bots.megahal.memory import Memory
    from bots.megahal.talk import MegaHAL

    options = Options.of(settings)
    if options.brain and not (folder / options.brain).exists():
        raise UserError("Its brain is missing. Upload its training files again.")
    brain = open_brain(folder / options.brain) if options.brain else open_default_brain(home)
    memory = Memory(folder) if options.keep else None
    bot = MegaHAL(brain, options.rule, utterances(options.persona_text), memory)
    bot.talk(0).reply("Hello")  # So that no judge waits for Numba.
    return bot
