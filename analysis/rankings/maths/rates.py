"""So many out of so many: intervals, exact tests, and what they allow one to say."""

from collections.abc import Collection
from dataclasses import dataclass
from math import hypot, sqrt

from analysis.rankings.maths.distributions import ALPHA, NORMAL, Z, at_least, at_most, solve

Interval = tuple[float, float]

TURINGS_RATE = 0.3
NEAR_A_HALF = (0.4, 0.6)
# From these many games on, the exact tests have 80% power when the true rate is a half.
GAMES_TO_BEAT_TURINGS_RATE = 43
GAMES_TO_BE_NEAR_A_HALF = 227


@dataclass(frozen=True)
class Rate:
    """With a total of 0, every figure is None."""

    count: int = 0
    total: int = 0

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> Interval | None:
        return wilson(self.count / self.total, self.total) if self.total else None

    @property
    def exact_interval(self) -> Interval | None:
        """Clopper and Pearson's."""
        if not self.total:
            return None
        return self._lowest(self.count), 1 - self._lowest(self.total - self.count)

    def _lowest(self, count: int) -> float:
        return solve(lambda p: at_least(count, self.total, p), ALPHA / 2, 0, 1) if count else 0.0

    @property
    def p_against_half(self) -> float | None:
        further = max(self.count, self.total - self.count)
        return min(1.0, 2 * at_least(further, self.total, 0.5)) if self.total else None

    @property
    def p_above_turings_rate(self) -> float | None:
        return at_least(self.count, self.total, TURINGS_RATE) if self.total else None

    @property
    def p_near_a_half(self) -> float | None:
        """Two one-sided tests. Small when the rate is shown to lie within NEAR_A_HALF."""
        if not self.total:
            return None
        low, high = NEAR_A_HALF
        return max(at_least(self.count, self.total, low), at_most(self.count, self.total, high))


def pooled(rates: Collection[Rate]) -> Rate:
    return Rate(sum(rate.count for rate in rates), sum(rate.total for rate in rates))


def wilson(share: float, total: float) -> Interval:
    pull = Z * Z / total
    reach = sqrt(pull * share * (1 - share) + pull * pull / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return (0.0 if share == 0 else low, 1.0 if share == 1 else high)


def clustered_interval(by_judge: Collection[Rate]) -> Interval | None:
    """Wilson's, on the smaller sample that judges who repeat themselves are worth (Kish).

    None where no judge counts twice, or there is only one judge.
    """
    whole, judges = pooled(by_judge), len(by_judge)
    if not 1 < judges < whole.total:
        return None
    share = whole.count / whole.total
    if share in (0, 1):
        # Nothing shows how alike one judge's answers are, so take the worst case.
        return wilson(share, judges)
    scatter = sum((rate.count - share * rate.total) ** 2 for rate in by_judge)
    design_effect = scatter * judges / (judges - 1) / (whole.total * share * (1 - share))
    return wilson(share, max(judges, whole.total / max(design_effect, 1)))


def difference_interval(first: Rate, second: Rate) -> Interval | None:
    """Newcombe's interval for the first rate less the second."""
    if not (first.interval and second.interval):
        return None
    a, b = first.count / first.total, second.count / second.total
    (a_low, a_high), (b_low, b_high) = first.interval, second.interval
    return a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)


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
