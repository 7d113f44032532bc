"""How edits become keys, and keys become lines. Positions count code points."""

import re
import textwrap
from os.path import commonprefix

from bots.protocol import BACKSPACE, MAX_LINE_CHARS, RETURN, Line

# Control characters other than tab, line separators, and surrogates, which no database stores.
UNTYPABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def lines_of(text: str) -> list[str]:
    """Any text as lines that can be typed, with room to spare for slips."""
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(UNTYPABLE.sub("", paragraph), MAX_LINE_CHARS // 2)
    ]


def shared_length(one: str, other: str) -> int:
    """For how many characters they begin alike."""
    return len(commonprefix([one, other]))  # noqa: RUF071 - these are not paths


def apply_edit(line: str, at: int, deleted: int, text: str) -> tuple[str, list[str]]:
    """The edited line, and the keys that would have made it with the caret kept at the end."""
    if at == len(line):
        return line + text, list(text)
    edited = line[:at] + text + line[at + deleted :]
    kept = shared_length(line, edited)
    return edited, [BACKSPACE] * (len(line) - kept) + list(edited[kept:])


class Paper:
    """A conversation as one seat sees it: both parties' lines, in the order they were begun."""

    def __init__(self, lines: list[Line] | None = None) -> None:
        self.lines = lines or []
        self._unfinished = {line.mine: line for line in self.lines if not line.ended}

    def unfinished(self, mine: bool) -> str:
        line = self._unfinished.get(mine)
        return line.text if line else ""

    def strike(self, mine: bool, key: str) -> None:
        line = self._unfinished.get(mine)
        if line is None:
            line = self._unfinished[mine] = Line(mine)
            self.lines.append(line)
        if key == RETURN:
            line.ended = True
            del self._unfinished[mine]
        elif key == BACKSPACE:
            line.text = line.text[:-1]
        else:
            line.text += key
