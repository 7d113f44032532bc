"""When a simulated person strikes each key."""

import math
from itertools import groupby
from random import Random
from typing import NamedTuple

from bots.typist.figures import (
    HOLD_FROM,
    TICK,
    Curve,
    Figures,
    Person,
    fitted,
    oddness,
    quantile,
    tick_band,
)
from bots.typist.keyboard import BACKSPACE, RETURN, move_to
from bots.typist.slips import keys_for

# These are choices. The logs hold too few people and too few turns to fit them.
PACE_SPREAD = 0.06
READING_CHARS_A_SECOND = 40
QUICKEST_REACTION = 1.0
TAPS_AFTER_HOLDING = 2


class Stroke(NamedTuple):
    delay: float
    """Seconds since the key before."""
    key: str


class Typist:
    """One person. The same seed and the same calls give the same keys at the same times."""

    def __init__(self, seed: int, figures: Figures | None = None) -> None:
        self._random = Random(f"typist {seed}")
        self._figures = figures or fitted()
        self._person = _invent_person(self._figures["people"], self._random)
        self._habits: dict[str, float] = {}
        self._drift = self._random.gauss()
        self._oddness = 0.0

    def reaction(self, said: str) -> float:
        """Seconds to read what was said and think of an answer."""
        fitted_time = math.exp(quantile(self._figures["log_reactions"], self._random.gauss()))
        return max(fitted_time, self.glance(said))

    def glance(self, said: str) -> float:
        """Seconds only to read it."""
        seconds = QUICKEST_REACTION + len(said) / READING_CHARS_A_SECOND
        return seconds * self._random.uniform(1, 1.6)

    def line(self, text: str) -> list[Stroke]:
        """The keys for one line, ending with Return. The first has no delay."""
        keys = keys_for(text, self._person, self._figures, self._random)
        return self.exactly([*keys, RETURN])

    def erase(self, count: int) -> list[Stroke]:
        """That many BackSpaces. The first has no delay."""
        return self.exactly([BACKSPACE] * count)

    def timetable(self, texts: list[str]) -> list[list[tuple[float, str]]]:
        """Each line's keys but Return, in seconds since the start, with thought before each."""
        clock = 0.0
        lines = []
        for text in texts:
            clock += self.reaction("")
            timed = [(round(clock := clock + delay, 6), key) for delay, key in self.line(text)]
            lines.append(timed[:-1])
        return lines

    def exactly(self, keys: list[str]) -> list[Stroke]:
        """These very keys, with no slips. The first has no delay."""
        held = self._held_gaps(keys)
        return [
            Stroke(self._on_tick(held.get(place) or self._gap(keys, place)) if place else 0.0, key)
            for place, key in enumerate(keys)
        ]

    def _held_gaps(self, keys: list[str]) -> dict[int, float]:
        """The gaps that the keyboard's own repeat decides, by their place among the keys."""
        gaps: dict[int, float] = {}
        end = 0
        for key, run in groupby(keys):
            start, end = end, end + len(list(run))
            is_long_erasure = key == BACKSPACE and end - start >= HOLD_FROM
            if is_long_erasure and self._random.random() < self._figures["hold_chance"]:
                gaps[start + 1] = self._figures["hold_delay"]
                for place in range(start + 2, end - self._random.randint(0, TAPS_AFTER_HOLDING)):
                    gaps[place] = self._figures["hold_repeat"]
        return gaps

    def _gap(self, keys: list[str], place: int) -> float:
        figures, move, pair = self._figures, move_to(keys, place), keys[place - 1] + keys[place]
        drift, habit = figures["drift_share"], figures["habit_share"]
        memory = figures["drift_memory"]
        self._drift = memory * self._drift + math.sqrt(1 - memory**2) * self._random.gauss()
        if pair not in self._habits:
            self._habits[pair] = self._random.gauss()
        luck = (
            math.sqrt(drift) * self._drift
            + math.sqrt(habit) * self._habits[pair]
            + math.sqrt(1 - drift - habit) * self._random.gauss()
        )
        standing = (
            self._person["leanings"][move]
            + figures["pairs"].get(pair, 0)
            + figures["luck"][move] * luck
            + figures["unsettling"] * self._oddness
        )
        self._oddness = oddness(standing)
        score = quantile(figures["moves"][move], standing)
        return math.exp(quantile(self._person["log_gaps"], score))

    def _on_tick(self, gap: float) -> float:
        timer = self._figures["timers"][tick_band(gap)]
        if self._random.random() >= timer["on_tick"]:
            return gap
        miss = timer["jitter"] * math.tan(math.pi * self._random.random())
        return max(round(gap / TICK), 1) * TICK + math.remainder(miss, TICK)


def _invent_person(people: list[Person], random: Random) -> Person:
    """Mostly one real typist and partly another, at a slightly different pace."""
    main, other = random.choices(people, [person["weight"] for person in people], k=2)
    share = random.uniform(0, 0.3)
    pace = random.gauss(0, PACE_SPREAD)

    def mix(ours: float, theirs: float) -> float:
        return ours + share * (theirs - ours)

    def mix_curves(ours: Curve, theirs: Curve) -> Curve:
        return list(map(mix, ours, theirs))

    return Person(
        weight=1,
        log_gaps=[gap + pace for gap in mix_curves(main["log_gaps"], other["log_gaps"])],
        leanings={
            move: mix(own, other["leanings"][move]) for move, own in main["leanings"].items()
        },
        slip_rate=mix(main["slip_rate"], other["slip_rate"]),
        log_erasures=mix_curves(main["log_erasures"], other["log_erasures"]),
    )
