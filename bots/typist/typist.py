"""Turns text into timed keys."""

from random import Random
from typing import NamedTuple

BACKSPACE = "BackSpace"
RETURN = "Return"


class Stroke(NamedTuple):
    delay: float
    """Seconds since the key before."""
    key: str


class Typist:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._pace = 0.16 * self._random.lognormvariate(0, 0.17)

    def reaction(self, said: str) -> float:
        return min(15.0, (2 + len(said) / 25) * self._random.lognormvariate(0, 0.4))

    def glance(self, said: str) -> float:
        return self.reaction(said) / 2

    def line(self, text: str) -> list[Stroke]:
        strokes = []
        for key in [*text, RETURN]:
            if key.isascii() and key.isalpha() and len(key) == 1 and self._random.random() < 0.03:
                strokes += [Stroke(self._gap(), key), Stroke(3 * self._gap(), BACKSPACE)]
            strokes.append(Stroke(self._gap(), key))
        return strokes

    def erase(self, count: int) -> list[Stroke]:
        return [Stroke(self._gap(), BACKSPACE) for _ in range(count)]

    def _gap(self) -> float:
        return self._pace * self._random.lognormvariate(0, 0.5)
