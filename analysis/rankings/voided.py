"""The voided games that each program's rate leaves out, and how far they could move it."""

from collections import Counter
from typing import NamedTuple

from analysis.rankings.maths.rates import Interval
from analysis.rankings.results import ContestResult, ProgramResult
from judging.models import VoidCode

ABANDONED = {
    VoidCode.HUMAN_LEFT,
    VoidCode.HUMAN_REMOVED,
    VoidCode.HUMAN_REPORTED,
    VoidCode.HUMAN_SILENT,
    VoidCode.HUMAN_WITHDREW,
}


class VoidedGames(NamedTuple):
    of: ProgramResult
    games: int
    abandoned: int
    """Those of them that a hidden human gave up."""

    @property
    def bounds(self) -> Interval | None:
        return self.of.rate.bounds(self.games)

    @property
    def bounds_if_abandoned_counted(self) -> Interval | None:
        return self.of.rate.bounds(self.abandoned)


def voided_by_program(result: ContestResult) -> list[VoidedGames]:
    voids = [void for void in result.play.voids if void.format is result.format]
    games = Counter(player for void in voids for player in void.players)
    abandoned = Counter(one for void in voids if void.code in ABANDONED for one in void.players)
    return [
        VoidedGames(row, games[row.program.pk], abandoned[row.program.pk]) for row in result.rows
    ]
