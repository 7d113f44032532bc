"""Several programs' rates at once, with every test corrected for how many there are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

from analysis.rankings.maths.clusters import clustered_contrast, clustered_rate
from analysis.rankings.maths.rates import Difference, Outcomes, Rate, holm, is_shown
from analysis.rankings.maths.rules import Player


@dataclass(frozen=True)
class ProgramRate:
    """Each p here is Holm's. Those of `rate` and `against_humans` are as if it were alone."""

    rate: Rate
    p_against_half: float | None = None
    p_above_turings_rate: float | None = None
    p_near_a_half: float | None = None
    against_humans: Difference | None = None
    p_against_humans: float | None = None


@dataclass(frozen=True)
class Lead(Generic[Player]):
    leader: Player
    rival: Player
    """A program that the leader cannot be told from or, if there is none, the runner-up."""
    is_clear: bool


def rates_tested(
    games: Mapping[Player, Outcomes], humans: Outcomes | None = None
) -> dict[Player, ProgramRate]:
    rates = [clustered_rate(own) for own in games.values()]
    gaps = [humans and clustered_contrast(own, humans) for own in games.values()]
    tested = map(
        ProgramRate,
        rates,
        holm([rate.p_against_half for rate in rates]),
        holm([rate.p_above_turings_rate for rate in rates]),
        holm([rate.p_near_a_half for rate in rates]),
        gaps,
        holm([gap and gap.p for gap in gaps]),
    )
    return dict(zip(games, tested, strict=True))


def lead_of(games: Mapping[Player, Outcomes]) -> Lead[Player] | None:
    """Whether the highest rate is above every other. None without two programs that played."""
    played = {one: own for one, own in games.items() if len(own.values)}
    shares = {one: sum(own.values) / len(own.values) for one, own in played.items()}
    if len(shares) < 2:
        return None
    leader, *rivals = sorted(shares, key=lambda one: -shares[one])
    for rival in rivals:
        gap = clustered_contrast(games[leader], games[rival])
        # One-sided, and multiplied by the number of programs, as any of them might have led.
        if not (gap and is_shown(gap.p / 2 * len(shares))):
            return Lead(leader, rival, is_clear=False)
    return Lead(leader, rivals[0], is_clear=True)
