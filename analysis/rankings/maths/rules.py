"""The three declared rules, in exact fractions.

A ballot lists the players that one judge met, the most human first. Whoever is not among the
programs is a human.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar

from analysis.rankings.maths.distributions import ALPHA, at_most
from analysis.rankings.maths.rates import Interval, Rate

Player = TypeVar("Player", bound=Hashable)
Judge = TypeVar("Judge", bound=Hashable)
# Whole wherever it can be, as fractions are slow.
Rank = int | Fraction


@dataclass(frozen=True)
class Standing(Generic[Player]):
    player: Player
    place: int | None
    score: Fraction | None


@dataclass(frozen=True)
class Ranking(Generic[Player, Judge]):
    programs: list[Standing[Player]]
    """Best first. A program with no score has no place, and comes last."""
    humans: list[Standing[Player]] = field(default_factory=list)
    """Under the 1991 rule, which scores them too."""
    grand_prize: list[Player] = field(default_factory=list)
    counted: dict[Judge, dict[Player, Rank]] = field(default_factory=dict)
    """The ranks on each complete ballot. The scores rest on these alone."""
    incomplete: dict[Judge, list[Player]] = field(default_factory=dict)
    """Whom each of the other ballots lacks."""
    with_incomplete: list[Standing[Player]] = field(default_factory=list)
    """If there are such ballots: the programs' standings with them, stretched to the full scale."""

    @cached_property
    def last_rank(self) -> float:
        return float(
            max((max(ranks.values(), default=1) for ranks in self.counted.values()), default=1)
        )

    def ranks_of(self, player: Player) -> list[Rank]:
        return [ranks[player] for ranks in self.counted.values() if player in ranks]


def mean_rank(
    programs: Sequence[Player], ballots: Mapping[Judge, Sequence[Player]]
) -> Ranking[Player, Judge]:
    """Humans are dropped and the rest renumbered. The lowest mean wins."""
    entered = set(programs)
    kept = {judge: [one for one in order if one in entered] for judge, order in ballots.items()}
    return _by_ballots(programs, kept, _mean)


def median_1991(
    programs: Sequence[Player], ballots: Mapping[Judge, Sequence[Player]]
) -> Ranking[Player, Judge]:
    """The lowest median among all players wins. Strictly beating a human's is the grand prize."""
    return _by_ballots(programs, ballots, _median)


def win_rate(rates: Mapping[Player, Rate]) -> Ranking[Player, Judge]:
    scores = {one: Fraction(rate.count, rate.total) for one, rate in rates.items() if rate.total}
    return Ranking(_standings(list(rates), scores, direction=-1))


BALLOT_RULES = {"mean-rank": mean_rank, "median-1991": median_1991}


def _by_ballots(
    programs: Sequence[Player],
    ballots: Mapping[Judge, Sequence[Player]],
    average: Callable[[list[Rank]], Fraction],
) -> Ranking[Player, Judge]:
    ranked = dict.fromkeys(player for order in ballots.values() for player in order)
    # A program that nobody ranked has dropped out, and spoils no ballot. Nor does a human who
    # stood in for another, so humans are only counted.
    required = {program for program in programs if program in ranked}
    size = max([len(required), *(len(set(order)) for order in ballots.values())])
    # A schedule may itself have a judge meet one player twice.
    longest = 1 + min((len(one) for one in ballots.values() if len(one) >= size), default=size)
    counted, incomplete, stretched = {}, {}, []
    for judge, order in ballots.items():
        ranks, length = _ranks(order), len(order)
        if length > longest:
            ranks, length = _renumbered(ranks), len(ranks)
        if length >= size and required <= ranks.keys():
            counted[judge] = ranks
        else:
            incomplete[judge] = [player for player in ranked if player not in ranks]
            stretched.append(_stretched(ranks, length, size))

    scores = _scores(counted.values(), average)
    humans = [player for player in ranked if player not in required]
    last_human = max((scores[human] for human in humans if human in scores), default=0)
    standings = _standings(programs, scores)
    grand_prize = [s.player for s in standings if s.score is not None and s.score < last_human]

    with_incomplete = []
    if incomplete:
        with_incomplete = _standings(programs, _scores([*counted.values(), *stretched], average))
    return Ranking(
        standings, _standings(humans, scores), grand_prize, counted, incomplete, with_incomplete
    )


def _ranks(order: Sequence[Player]) -> dict[Player, Rank]:
    """A player whom the judge met twice gets the mean of the two."""
    given = defaultdict(list)
    for rank, player in enumerate(order, start=1):
        given[player].append(rank)
    return {one: ranks[0] if len(ranks) == 1 else _mean(ranks) for one, ranks in given.items()}


def _renumbered(ranks: Mapping[Player, Rank]) -> dict[Player, Rank]:
    """From 1, a place a player. A judge who also played for another would count double without."""
    ordered = sorted(ranks.values())
    return {
        player: Fraction(bisect_left(ordered, rank) + 1 + bisect_right(ordered, rank), 2)
        for player, rank in ranks.items()
    }


def _stretched(ranks: Mapping[Player, Rank], length: int, size: int) -> dict[Player, Rank]:
    """The ranks to be expected if the missing players fell at random among the others."""
    stretch = Fraction(size + 1, length + 1)
    return {player: rank * stretch for player, rank in ranks.items()}


def _mean(ranks: Sequence[Rank]) -> Fraction:
    return Fraction(sum(ranks), len(ranks))


def _median(ranks: Sequence[Rank]) -> Fraction:
    return _mean(sorted(ranks)[(len(ranks) - 1) // 2 : len(ranks) // 2 + 1])


def _scores(
    ballots: Iterable[dict[Player, Rank]], average: Callable[[list[Rank]], Fraction]
) -> dict[Player, Fraction]:
    given = defaultdict(list)
    for ranks in ballots:
        for player, rank in ranks.items():
            given[player].append(rank)
    return {player: average(ranks) for player, ranks in given.items()}


def _standings(
    players: Sequence[Player], scores: Mapping[Player, Fraction], direction: int = 1
) -> list[Standing[Player]]:
    """Equal scores share a place: 1, 2, 2, 4."""
    keys = {player: scores[player] * direction for player in players if player in scores}
    ordered = sorted(keys.values())
    placed = [
        Standing(player, bisect_left(ordered, keys[player]) + 1, scores[player])
        for player in sorted(keys, key=keys.__getitem__)
    ]
    return placed + [Standing(player, None, None) for player in players if player not in keys]


def median_interval(ranks: Sequence[Rank]) -> Interval | None:
    """The sign test's. With under six ballots, not even their whole range reaches 95%."""
    ordered, count = sorted(map(float, ranks)), len(ranks)
    depth = bisect_left(range(count), True, key=lambda n: at_most(n, count, 0.5) > ALPHA / 2)
    return (ordered[depth - 1], ordered[-depth]) if depth else None
