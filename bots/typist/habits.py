"""How a group of people type, in a few figures that say nothing of any one of them."""

from dataclasses import dataclass, replace
from functools import cache

from bots.typist.figures import fitted

GAP_SHARES = {"gap_p5": 0.05, "gap_p25": 0.25, "gap_p50": 0.5, "gap_p75": 0.75, "gap_p95": 0.95}


@dataclass(frozen=True)
class Habits:
    """Times are in seconds, and are geometric means. Spreads are deviations of logarithms."""

    gap_p5: float
    gap_p25: float
    gap_p50: float
    gap_p75: float
    gap_p95: float
    """Percentiles of one person's gaps between keys, leaving out stalls."""
    pace_spread: float
    """How much people differ in their median gap."""
    tick_fit: float
    """How well gaps keep to a USB keyboard's tick, from 0 to 1."""
    stalls: float
    """For each key."""
    stall: float
    corrections: float
    """For each character of finished text."""
    reaction: float
    reaction_spread: float
    follow_ups: float
    """The share of lines that follow the person's own line, unprompted."""
    follow_up_wait: float
    word_typists: float
    """The share of people who enter whole words, as by swiping or from suggestions."""
    word_share: float
    """The share of such a person's text that comes in that way."""
    word_erasures: float
    """The share of what they erase that goes several characters at once."""
    word_gap: float
    """The time that a whole word takes, for each of its characters."""
    conversations: int = 0
    """How many of a contest's conversations these figures follow."""


@cache
def fitted_habits() -> Habits:
    return Habits(**fitted()["habits"], conversations=0)


def leisure_of(habits: Habits) -> float:
    """How much longer to wait for a judge to go on, who probably types as the others there do."""
    return min(max(habits.gap_p50 / fitted_habits().gap_p50, 0.5), 2.5)


@cache
def brisk_habits() -> Habits:
    """For demos, trials and rehearsals, where someone is waiting to see a program work."""
    return replace(
        fitted_habits(),
        stalls=0,
        reaction=2.5,
        reaction_spread=0.3,
        follow_ups=0,
        follow_up_wait=0.2,
    )
