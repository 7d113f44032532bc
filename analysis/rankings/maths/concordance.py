"""How far ballots agree: Kendall's W, Friedman's test and Nemenyi's critical difference."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from math import sqrt
from operator import add

from analysis.rankings.maths.distributions import chi_squared_tail, normal_range
from analysis.rankings.maths.rules import Player, Rank

# By number of players: the most ballots whose every outcome is counted in about 30 ms.
EXACT_UP_TO = {2: 200, 3: 30, 4: 10, 5: 4, 6: 2, 7: 2}


@dataclass(frozen=True)
class Concordance:
    ballots: int
    players: int
    kendall_w: float
    friedman_chi2: float
    p_chi2: float
    p_exact: float | None
    tie_for_first_by_chance: float | None
    critical_difference: float
    """Two mean ranks that are further apart than this differ at the 5% level."""

    @property
    def p(self) -> float:
        return self.p_chi2 if self.p_exact is None else self.p_exact


def concordance(ballots: Collection[Mapping[Player, Rank]]) -> Concordance | None:
    """Over the players that are on every ballot. None without two ballots and two such players."""
    shared = [one for one in next(iter(ballots), ()) if all(one in ranks for ranks in ballots)]
    rows = [_doubled_ranks([float(ranks[one]) for one in shared]) for ranks in ballots]
    judges, players = len(rows), len(shared)
    scatter = sum((rank - players - 1) ** 2 for row in rows for rank in row)
    if judges < 2 or not scatter:
        return None
    totals = [sum(column) for column in zip(*rows, strict=True)]
    w = sum((total - judges * (players + 1)) ** 2 for total in totals) / (judges * scatter)
    statistic = judges * (players - 1) * w

    p_exact = tie = None
    if judges <= EXACT_UP_TO.get(players, 0) and all(len(set(row)) == players for row in rows):
        squares, tie = _by_chance(players, judges)
        seen = sum(total * total for total in totals) // 4
        p_exact = sum(ways for square, ways in squares.items() if square >= seen) / squares.total()
    difference = normal_range(players) * sqrt(players * (players + 1) / (12 * judges))
    p_chi2 = chi_squared_tail(statistic, players - 1)
    return Concordance(judges, players, w, statistic, p_chi2, p_exact, tie, difference)


def _doubled_ranks(values: list[float]) -> list[int]:
    """Doubled, so that the mean rank of a tie is whole."""
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) + 1 for value in values]


@cache
def _by_chance(players: int, judges: int) -> tuple[Counter[int], float]:
    """Of random ballots: how often each sum of squared rank totals, and a tie for first, arise."""
    orders = list(permutations(range(1, players + 1)))
    outcomes = Counter([orders[0]])
    for _ in range(judges - 1):
        before, outcomes = outcomes, Counter()
        for totals, ways in before.items():
            for order in orders:
                outcomes[tuple(sorted(map(add, totals, order)))] += ways
    squares: Counter[int] = Counter()
    for totals, ways in outcomes.items():
        squares[sum(total * total for total in totals)] += ways
    ties = sum(ways for totals, ways in outcomes.items() if totals[0] == totals[1])
    return squares, ties / outcomes.total()
