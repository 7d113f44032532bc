"""What a reader is shown, and when.

This is all that stands between a partner's edits and a judge's screen, live or replayed, and it is
never told who the partner is. See docs/blindness.md.
"""

from collections.abc import Iterable
from heapq import merge
from operator import itemgetter
from typing import NamedTuple

from bots.protocol import RETURN, Line
from bots.screen import Screen
from bots.teletype import UnfinishedLine
from judging.keys.log import LoggedEdit
from judging.keys.pacing import Pacing

CATCH_UP_PACE = 0.8
# A keyboard that sends a word and then its space sends both within this time.
ONE_TOUCH_MS = 20


class ReleasedKey(NamedTuple):
    at_ms: int
    n: int
    key: str
    """In whole-message mode, a whole line."""


class Release:
    """Turns one party's edits, in order, into single keys with the times at which to show them."""

    def __init__(self, delay_ms: int, whole_messages: bool = False, paced: bool = True) -> None:
        self.line = UnfinishedLine()
        self._delay_ms = delay_ms
        self._whole_messages = whole_messages
        self._is_paced = paced and delay_ms > 0
        self._pacing: Pacing | None = None
        self._count = 0
        self._last_keys: list[str] = []
        self._typed_ms = 0
        self._released_ms = 0

    def keys_of(self, edit: LoggedEdit) -> list[ReleasedKey]:
        keys = [] if edit.late else self._apply(edit)
        if not keys:
            return []
        at_ms = max(edit.typed_ms + self._delay_ms, edit.received_ms, self._released_ms)
        times = self._paced_times(edit, keys, at_ms) if self._is_paced else [at_ms] * len(keys)
        self._last_keys, self._typed_ms, self._released_ms = keys, edit.typed_ms, times[-1]
        if len(keys) == 1:
            self._count += 1
            return [ReleasedKey(times[0], self._count, keys[0])]
        numbers = range(self._count + 1, self._count + 1 + len(keys))
        self._count = numbers[-1]
        return list(map(ReleasedKey, times, numbers, keys))

    def keys_of_all(self, edits: Iterable[LoggedEdit]) -> list[ReleasedKey]:
        return [key for edit in edits for key in self.keys_of(edit)]

    def _apply(self, edit: LoggedEdit) -> list[str]:
        if not edit.ends_line:
            keys = self.line.edit(edit.at, edit.deleted, edit.text, edit.composing)
            return [] if self._whole_messages else keys
        message, keys = self.line.text.strip(), self.line.end()
        if self._whole_messages:
            return [message] if message else []
        return keys

    def _paced_times(self, edit: LoggedEdit, keys: list[str], due_ms: int) -> list[int]:
        pacing = self._pacing = self._pacing or Pacing((edit.conversation_id, edit.author))
        gap_ms = edit.typed_ms - self._typed_ms
        is_mid_line = self._last_keys and self._last_keys[-1] != RETURN
        if gap_ms < ONE_TOUCH_MS and is_mid_line and len(self._last_keys) + len(keys) > 2:
            [gap_ms] = pacing.gaps_ms([self._last_keys[-1], keys[0]])
        else:
            # Keys that are behind come out in rhythm, not in a burst, and make up time in pauses.
            gap_ms = int(gap_ms * CATCH_UP_PACE)
            if self._released_ms + gap_ms > due_ms:
                gap_ms = min(gap_ms, int(self._delay_ms * pacing.random.uniform(0.5, 1.5)))
        times = [max(due_ms, self._released_ms + gap_ms)]
        if len(keys) > 1:
            for gap_ms in pacing.gaps_ms(keys):
                times.append(times[-1] + gap_ms)
        return times


class Seen(NamedTuple):
    screen: Screen
    draft: str
    """The seat's own unfinished line, with any part of it that nobody is shown yet."""

    @property
    def lines(self) -> list[Line]:
        lines = self.screen.lines
        unfinished = next((line for line in lines if line.mine and not line.ended), None)
        if unfinished:
            unfinished.text = self.draft
        elif self.draft:
            lines.append(Line(True, self.draft))
        return lines


def seen_from_seat(
    mine: Iterable[LoggedEdit], theirs: Iterable[ReleasedKey], whole_messages: bool = False
) -> Seen:
    own = Release(0, whole_messages)
    own_keys = own.keys_of_all(edit._replace(late=False) if edit.late else edit for edit in mine)
    screen = Screen()
    for at_ms, is_mine, key in merge(
        ((key.at_ms, True, key.key) for key in own_keys),
        ((key.at_ms, False, key.key) for key in theirs),
        key=itemgetter(0),
    ):
        if whole_messages:
            screen.add_message(is_mine, key)
        else:
            screen.add_key(is_mine, key, at_ms)
    return Seen(screen, own.line.text)


def lines_seen(
    mine: Iterable[LoggedEdit], theirs: Iterable[ReleasedKey], whole_messages: bool = False
) -> list[Line]:
    return seen_from_seat(mine, theirs, whole_messages).lines
