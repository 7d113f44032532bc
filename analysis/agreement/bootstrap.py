"""Resampling in a time that depends on how many kinds of item there are, not how many items.

Drawing N items with replacement and counting each kind is one draw from a multinomial. Five
raters and seven categories allow only 462 kinds of vote, however many items there are.
"""

from math import prod

import numpy as np
from numpy.typing import NDArray

from analysis.agreement.ratings import Integers

RESAMPLES = 1000
SEED = 1950
CELLS_AT_ONCE = 2_000_000


def distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """Each distinct row, and how often it occurs. Sorted, so the items' order does not matter."""
    sizes = [int(largest) + 1 for largest in rows.max(axis=0)]
    if len(sizes) >= 32 or prod(sizes) >= 2**62:
        return np.unique(rows, axis=0, return_counts=True)
    # Sorting one number a row is many times faster than sorting rows.
    keys, frequencies = np.unique(np.ravel_multi_index(tuple(rows.T), sizes), return_counts=True)
    return np.column_stack(np.unravel_index(keys, sizes)), frequencies


def resampled_totals(rows: Integers, frequencies: Integers, resamples: int) -> NDArray[np.float64]:
    """The column sums of each resample."""
    random, size = np.random.default_rng(SEED), int(frequencies.sum())
    values, batch = rows.astype(float), max(1, CELLS_AT_ONCE // len(rows))
    batches = (min(batch, resamples - done) for done in range(0, resamples, batch))
    return np.concatenate(
        [random.multinomial(size, frequencies / size, size=count) @ values for count in batches]
    )
