"""So many out of so many: intervals and tests, on as many games as the sample is worth."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from typing import NamedTuple

from analysis.rankings.maths.distributions import (
    ALPHA,
    NORMAL,
    Z,
    at_least,
    at_most,
    lowest_chance,
)

Interval = tuple[float, float]

TURINGS_RATE = 0.3
NEAR_A_HALF = (0.4, 0.6)
# From these many independent games on, the tests have 80% power when the true rate is a half.
GAMES_TO_BEAT_TURINGS_RATE = 43
GAMES_TO_BE_NEAR_A_HALF = 227


class Outcomes(NamedTuple):
    """An entry a game: yes or no, who judged it, and who hid in it or None.

    Any two things that games share will do, such as a reader and a transcript.
    """

    values: Sequence[bool]
    judges: Sequence[Hashable]
    humans: Sequence[Hashable]

    @classmethod
    def of(cls, games: Iterable[tuple[bool, Hashable, Hashable]]) -> "Outcomes":
        return cls(*(list(zip(*games, strict=True)) or [(), (), ()]))


@dataclass(frozen=True)
class Rate:
    """With a total of 0, every figure is None."""

    count: int = 0
    total: int = 0
    weight: float = 1.0
    """What one of its games is worth beside an independent one. See clusters.py."""

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def effective_total(self) -> float:
        return self.total * self.weight

    @property
    def interval(self) -> Interval | None:
        """Wilson's."""
        if (share := self.value) is None:
            return None
        pull = Z * Z / self.effective_total
        reach = sqrt(pull * share * (1 - share) + pull * pull / 4)
        low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
        return (0.0 if share == 0 else low, 1.0 if share == 1 else high)

    @property
    def exact_interval(self) -> Interval | None:
        """Clopper and Pearson's."""
        if not self.total:
            return None
        passed, total = self._effective
        return lowest_chance(passed, total), 1 - lowest_chance(total - passed, total)

    def bounds(self, unknown: int) -> Interval | None:
        """The rate if so many more games were all lost, and if they were all won."""
        if not (self.total + unknown):
            return None
        return self.count / (self.total + unknown), (self.count + unknown) / (self.total + unknown)

    @property
    def p_against_half(self) -> float | None:
        if not self.total:
            return None
        return min(1.0, 2 * at_least(*self._effective, 0.5), 2 * at_most(*self._effective, 0.5))

    @property
    def p_above_turings_rate(self) -> float | None:
        return at_least(*self._effective, TURINGS_RATE) if self.total else None

    @property
    def p_near_a_half(self) -> float | None:
        """Two one-sided tests. Small when the rate is shown to lie within NEAR_A_HALF."""
        if not self.total:
            return None
        low, high = NEAR_A_HALF
        return max(at_least(*self._effective, low), at_most(*self._effective, high))

    @property
    def _effective(self) -> tuple[float, float]:
        return self.count * self.weight, self.effective_total


class Difference(NamedTuple):
    """One rate less another."""

    difference: float
    interval: Interval
    p: float


def contrast(first: Rate, second: Rate) -> Difference | None:
    """Newcombe's interval, and the two-sided test with Yates's correction."""
    if not (first.interval and second.interval):
        return None
    a, b = first.count / first.total, second.count / second.total
    (a_low, a_high), (b_low, b_high) = first.interval, second.interval
    interval = a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)

    m, n = first.effective_total, second.effective_total
    shared, scale = (a * m + b * n) / (m + n), 1 / m + 1 / n
    gap = abs(a - b) - scale / 2
    p = 2 * NORMAL.cdf(-gap / sqrt(shared * (1 - shared) * scale)) if gap > 0 else 1.0
    return Difference(a - b, interval, p)


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Each p, raised so that ALPHA bounds the chance of any false finding among them all."""
    ordered = sorted((p, at) for at, p in enumerate(ps) if p is not None)
    adjusted: list[float | None] = [None] * len(ps)
    highest = 0.0
    for done, (p, at) in enumerate(ordered):
        adjusted[at] = highest = max(highest, min(1.0, p * (len(ordered) - done)))
    return adjusted


def is_shown(p: float | None) -> bool:
    return p is not None and p <= ALPHA


def forced_choice_sensitivity(right: Rate) -> float | None:
    """d′ for a judge who picks the human from two."""
    return sqrt(2) * _z_score(right) if right.total else None


def yes_no_sensitivity(humans_passed: Rate, programs_passed: Rate) -> float | None:
    """d′ for a judge who says of each partner whether it is human."""
    if not (humans_passed.total and programs_passed.total):
        return None
    return _z_score(humans_passed) - _z_score(programs_passed)


def _z_score(rate: Rate) -> float:
    # The log-linear correction keeps a perfect score finite.
    return NORMAL.inv_cdf((rate.count + 0.5) / (rate.total + 1))
