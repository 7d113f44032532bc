"""Resampling in a time that depends on how many kinds of item there are, not how many items.

Drawing N items with replacement and counting each kind is one draw from a multinomial. Five
raters and seven categories allow only 462 kinds of vote, however many items there are.
"""

from math import prod

import numpy as np

from analysis.agreement.ratings import Integers

RESAMPLES = 1000
SEED = 1950
CELLS_AT_ONCE = 50_000
# With no more than this many of a kind, drawing its items one by one is quicker.
FEW_OF_A_KIND = 6


def distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """Each distinct row, and how often it occurs. Sorted, so the items' order does not matter."""
    sizes = [int(largest) + 1 for largest in rows.max(axis=0)]
    if len(sizes) >= 32 or prod(sizes) >= 2**62:
        return np.unique(rows, axis=0, return_counts=True)
    # Sorting one number a row is many times faster than sorting rows.
    keys, frequencies = np.unique(np.ravel_multi_index(tuple(rows.T), sizes), return_counts=True)
    return np.column_stack(np.unravel_index(keys, sizes)), frequencies


def resampled_totals(rows: Integers, frequencies: Integers, resamples: int) -> Integers:
    """The column sums of each resample."""
    random, batch = np.random.default_rng(SEED), max(1, CELLS_AT_ONCE // len(rows))
    batches = (min(batch, resamples - done) for done in range(0, resamples, batch))
    # In whole numbers, which also keeps out BLAS, whose threads crawl on a busy machine.
    return np.concatenate([_draw(random, frequencies, count) @ rows for count in batches])


def _draw(random: np.random.Generator, frequencies: Integers, resamples: int) -> Integers:
    """For each resample, how often each kind was drawn."""
    kinds, size, is_common = len(frequencies), frequencies.sum(), frequencies > FEW_OF_A_KIND
    rare_items = np.repeat(np.arange(kinds), np.where(is_common, 0, frequencies))
    # The rare kinds take part in the multinomial as one, and then share out what it gave them.
    shares = np.append(len(rare_items), frequencies[is_common]) / size
    counts = random.multinomial(size, shares, size=resamples)
    cells = np.repeat(np.arange(resamples) * kinds, counts[:, 0])
    cells += random.choice(rare_items, len(cells))
    drawn = np.bincount(cells, minlength=resamples * kinds).reshape(resamples, kinds)
    drawn[:, is_common] = counts[:, 1:]
    return drawn
