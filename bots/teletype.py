"""How text and edits become single keys. Positions count code points."""

import re
import textwrap
from os.path import commonprefix

from bots.protocol import BACKSPACE, MAX_LINE_CHARS, RETURN

# Control characters other than tab, line separators, and surrogates, which no database stores.
UNTYPABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def typable_lines(text: str) -> list[str]:
    """Any text as lines that can be typed, with room to spare for slips."""
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(UNTYPABLE.sub("", paragraph), MAX_LINE_CHARS // 2)
    ]


def shared_length(one: str, other: str) -> int:
    """For how many characters they begin alike."""
    return len(commonprefix([one, other]))  # noqa: RUF071 - these are not paths


def edited(line: str, at: int, deleted: int, text: str) -> str:
    return line[:at] + text + line[at + deleted :]


def keys_between(before: str, after: str) -> list[str]:
    """The keys that turn one line into the other, with the caret kept at the end."""
    if after.startswith(before):
        return list(after[len(before) :])
    kept = shared_length(before, after)
    return [BACKSPACE] * (len(before) - kept) + list(after[kept:])


class UnfinishedLine:
    """One party's unfinished line, and the keys that the other party is shown as it changes."""

    def __init__(self) -> None:
        self.text = ""
        self._shown = ""

    def edit(self, at: int, deleted: int, text: str, composing: bool) -> list[str]:
        # Nearly every edit only adds to the end of what is shown.
        if at == len(self.text) and self.text == self._shown and not composing:
            self.text = self._shown = self.text + text
            return list(text)
        self.text = edited(self.text, at, deleted, text)
        before = self._shown
        self._shown = before[: shared_length(before, self.text)] if composing else self.text
        return keys_between(before, self._shown)

    def end(self) -> list[str]:
        keys = [*keys_between(self._shown, self.text), RETURN]
        self.text = self._shown = ""
        return keys
