"""Tails and quantiles, in the standard library alone."""

from collections.abc import Callable
from functools import cache
from math import erfc, exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

ALPHA = 0.05
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - ALPHA / 2)


def at_least(successes: int, trials: int, chance: float) -> float:
    """The binomial distribution's upper tail."""
    if successes <= 0 or successes > trials:
        return float(successes <= 0)
    if successes < trials * chance:
        return 1 - at_least(trials - successes + 1, trials, 1 - chance)
    failures = trials - successes
    ways = lgamma(trials + 1) - lgamma(successes + 1) - lgamma(failures + 1)
    term = total = exp(ways + successes * log(chance) + failures * log1p(-chance))
    for count in range(successes, trials):
        term *= (trials - count) / (count + 1) * chance / (1 - chance)
        if term <= total * 1e-17:
            break
        total += term
    return min(total, 1.0)


def at_most(successes: int, trials: int, chance: float) -> float:
    return at_least(trials - successes, trials, 1 - chance)


def chi_squared_tail(statistic: float, freedom: int) -> float:
    half, odd = statistic / 2, freedom % 2
    if half <= 0:
        return 1.0
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(odd * erfc(sqrt(half)) + sum(terms), 1.0)


@cache
def normal_range(count: int) -> float:
    """The range that `count` standard normal values exceed with a chance of ALPHA."""
    step = 0.2
    grid = [n * step for n in range(-40, 41)]

    def chance_within(width: float) -> float:
        spans = ((NORMAL.cdf(x + width) - NORMAL.cdf(x)) ** (count - 1) for x in grid)
        return count * step * sum(NORMAL.pdf(x) * s for x, s in zip(grid, spans, strict=True))

    return solve(chance_within, 1 - ALPHA, 0, 12)


def solve(rising: Callable[[float], float], target: float, low: float, high: float) -> float:
    for _ in range(44):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return (low + high) / 2
