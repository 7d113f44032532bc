"""Whether a rate changes as a judge gains practice."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from analysis.rankings.maths.clusters import Clusters, numbered
from analysis.rankings.maths.distributions import NORMAL, Z
from analysis.rankings.maths.rates import Difference, Outcomes

FEWEST_JUDGES = 5


def clustered_trend(games: Outcomes, numbers: Sequence[int]) -> Difference | None:
    """The change in the rate from one game to the next, by least squares.

    Each judge is compared with themselves, so it does not matter which of them stayed longest.
    """
    judges = numbered(games.judges)
    sizes = np.bincount(judges)

    def within_judges(values: Sequence[float]) -> np.ndarray:
        return np.asarray(values, float) - (np.bincount(judges, values) / sizes)[judges]

    if not len(judges):
        return None
    x, y = within_judges(numbers), within_judges(games.values)
    if np.count_nonzero(np.bincount(judges, x * x)) < FEWEST_JUDGES:
        return None
    spread = float(x @ x)
    slope = float(x @ y) / spread
    residuals = y - slope * x
    independent = float(residuals @ residuals) / (len(x) - len(sizes) - 1) / spread
    if independent < 1e-20:
        return None
    clustered = Clusters.of(games).variance(x * residuals / spread).widened()
    error = sqrt(max(clustered, independent))
    return Difference(
        slope, (slope - Z * error, slope + Z * error), 2 * NORMAL.cdf(-abs(slope) / error)
    )
