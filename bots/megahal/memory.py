"""What conversations have taught an entry whose organiser chose to keep it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from bots.corpus import is_personal
from bots.replacing import replace_file

MAX_LINES = 5_000
MAX_LINE_CHARS = 300


@dataclass(frozen=True)
class Memory:
    folder: Path

    @property
    def _path(self) -> Path:
        return self.folder / "learned-v1.txt"

    def lines(self) -> list[str]:
        try:
            return self._path.read_text("utf-8", "replace").splitlines()
        except FileNotFoundError:
            return []

    def keep(self, lines: Iterable[str]) -> None:
        """Adds those that say nothing personal. Past the limit, the oldest are forgotten."""
        new = [line for line in lines if len(line) <= MAX_LINE_CHARS and not is_personal(line)]
        if new:
            with self._lock():
                kept = [*dict.fromkeys(self.lines() + new)][-MAX_LINES:]
                draft = self._path.with_suffix(".draft")
                draft.write_text("".join(f"{line}\n" for line in kept), "utf-8")
                replace_file(draft, self._path)

    def forget(self) -> None:
        with self._lock():
            self._path.unlink(missing_ok=True)

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self._path.with_suffix(".lock"))
