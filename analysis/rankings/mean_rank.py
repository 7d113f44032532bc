"""The Loebner Prize's rule, in exact fractions."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean
from typing import Generic, TypeVar

Player = TypeVar("Player", bound=Hashable)


@dataclass
class Standing(Generic[Player]):
    player: Player
    place: int | None
    score: Fraction | None
    ballots: int


def mean_rank(
    programs: Collection[Player], ballots: Iterable[Sequence[Player]]
) -> list[Standing[Player]]:
    """Best first. Each ballot lists the players a judge met, the most human first.

    Humans are dropped and the rest renumbered. A program that one judge met twice gets the mean of
    the two ranks. Equal scores share a place, and a program that nobody ranked has none.
    """
    ranks: dict[Player, list[Fraction]] = {program: [] for program in programs}
    for ballot in ballots:
        given = defaultdict(list)
        for rank, program in enumerate((player for player in ballot if player in ranks), start=1):
            given[program].append(Fraction(rank))
        for program, meetings in given.items():
            ranks[program].append(mean(meetings))

    scores = {program: mean(given) for program, given in ranks.items() if given}
    ordered = sorted(scores.values())
    ranked = [
        Standing(program, ordered.index(scores[program]) + 1, scores[program], len(ranks[program]))
        for program in sorted(scores, key=scores.__getitem__)
    ]
    return ranked + [Standing(program, None, None, 0) for program in ranks if program not in scores]
