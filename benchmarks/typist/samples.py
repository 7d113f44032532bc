"""One typist's keys in one round, real or simulated."""

from dataclasses import dataclass, field
from typing import Literal

from bots.typist import BACKSPACE, RETURN, Stroke

Role = Literal["confederate", "judge", "program"]


@dataclass
class Sample:
    round: str
    role: Role
    lines: list[list[Stroke]] = field(default_factory=list)
    """The first key of each line has no delay."""
    reactions: list[float] = field(default_factory=list)
    """Seconds from the other party's Return to the first key of an answer."""

    @property
    def size(self) -> int:
        return sum(map(len, self.lines))


def written(keys: list[str]) -> str:
    """The text that the keys leave behind."""
    text = ""
    for key in keys:
        if key == BACKSPACE:
            text = text[:-1]
        elif key != RETURN:
            text += key
    return text
