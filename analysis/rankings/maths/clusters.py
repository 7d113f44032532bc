"""Rates from games that are not independent, because the same people judge and hide in several.

The variance is two-way clustered (Cameron, Gelbach and Miller 2011). It becomes a weight on each
game, so that every interval and test in rates.py serves as it is (Korn and Graubard 1998).
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.rankings.maths.distributions import Z, student_t
from analysis.rankings.maths.rates import Difference, Outcomes, Rate, contrast

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]


class Variance(NamedTuple):
    value: float
    freedom: float

    def widened(self) -> float:
        """The variance with which Z reaches as far as Student's t does with this one."""
        return self.value * (student_t(self.freedom) / Z) ** 2


class Clusters:
    """Games grouped by judge, by hidden human, and by the two together."""

    def __init__(self, judges: Integers, humans: Integers) -> None:
        """People are numbered from 0."""
        both = np.unique(judges * (humans.max() + 1) + humans, return_inverse=True)[1]
        self._groupings = judges, humans, both
        self._games = len(judges)
        # How many clusters of equal size each grouping is worth (Kish).
        self._counts = [
            self._games**2 / float((np.bincount(one) ** 2).sum()) for one in self._groupings
        ]
        self.fewest = min(self._counts)

    @classmethod
    def of(cls, *samples: Outcomes) -> "Clusters":
        judges = numbered(chain(*(sample.judges for sample in samples)))
        return cls(judges, numbered(chain(*(sample.humans for sample in samples))))

    def variance(self, errors: Floats) -> Variance:
        """Of an estimate to whose error each game adds its own."""
        return self.variances(lambda one: np.bincount(one, errors)[:, None])[0]

    def variances(self, summed: Callable[[Integers], NDArray]) -> list[Variance]:
        """`summed` adds up errors by a grouping: a row a cluster, and a column an estimate.

        The degrees of freedom are Satterthwaite's.
        """
        if self.fewest == 1:
            return [Variance(0, 0)] * summed(self._groupings[0]).shape[1]
        # A cluster pulls the estimate towards itself, and so hides its share of its own error.
        scatters = [
            1 / (1 - np.bincount(one) / self._games) @ summed(one) ** 2 for one in self._groupings
        ]
        values = np.maximum(scatters[0] + scatters[1] - scatters[2], 0)
        doubt = sum(
            scatter**2 * (1 / (clusters - 1) - 1 / (self._games - 1))
            for scatter, clusters in zip(scatters[:2], self._counts, strict=False)
        )
        freedoms = np.maximum(values**2 / np.maximum(doubt, 1e-300), self.fewest - 1)
        return list(map(Variance, values.tolist(), freedoms.tolist()))


def clustered_rate(games: Outcomes, clusters: Clusters | None = None) -> Rate:
    """Where nobody plays twice, it is the plain rate. `clusters` saves grouping them again."""
    plain = Rate(int(sum(games.values)), len(games.values))
    if not (_repeats(games.judges) or _repeats(games.humans)):
        return plain
    clusters = clusters or Clusters.of(games)
    # At worst, all of a person's games are one game.
    weight = clusters.fewest / plain.total
    errors, independent = _errors(games)
    # With all games alike, or one person in all, nothing shows that it is not the worst.
    if independent and clusters.fewest > 1:
        weight = max(weight, independent / max(clusters.variance(errors).widened(), independent))
    return replace(plain, weight=min(weight, 1.0))


def clustered_contrast(first: Outcomes, second: Outcomes) -> Difference | None:
    """The first rate less the second. People may play in both, or in one alone."""
    if not (len(first.values) and len(second.values)):
        return None
    (ones, one_alone), (others, other_alone) = _errors(first), _errors(second)
    of_first, of_second = Clusters.of(first), Clusters.of(second)
    apart = max(of_first.variance(ones).value, one_alone)
    apart += max(of_second.variance(others).value, other_alone)
    both = Clusters.of(first, second).variance(np.concatenate([ones, -others]))
    together = max(both.value, one_alone + other_alone)
    # Above 1 where the same people push both rates the same way, which cancels out.
    gain = apart / together if apart else 1.0
    rates = clustered_rate(first, of_first), clustered_rate(second, of_second)
    return contrast(*(replace(rate, weight=min(rate.weight * gain, 1.0)) for rate in rates))


def compared(first: Outcomes, second: Outcomes | None) -> Difference | None:
    """The first rate less the second or, with no second, less 50%."""
    if second is not None:
        return clustered_contrast(first, second)
    rate = clustered_rate(first)
    if rate.value is None or rate.interval is None or rate.p_against_half is None:
        return None
    low, high = rate.interval
    return Difference(rate.value - 0.5, (low - 0.5, high - 0.5), rate.p_against_half)


def _errors(games: Outcomes) -> tuple[Floats, float]:
    """What each game adds to the rate's error, and the variance if games were independent."""
    values = np.asarray(games.values, float)
    errors = (values - values.mean()) / len(values)
    return errors, float((errors**2).sum()) * len(values) / max(len(values) - 1, 1)


def _repeats(people: Sequence[Hashable]) -> bool:
    known = [one for one in people if one is not None]
    return len(set(known)) < len(known)


def numbered(people: Iterable[Hashable]) -> Integers:
    """Each None is a different person."""
    keys = [object() if one is None else one for one in people]
    numbers = dict(zip(dict.fromkeys(keys), count(), strict=False))
    return np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
