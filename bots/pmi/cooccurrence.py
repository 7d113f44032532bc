"""Positive PMI between each word and the words around it."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from bots.pmi.matching import NEAR_DISTANCE
from bots.pmi.numbering import Ints

END_OF_DOCUMENT = -1
DISCOUNT = 0.5
"""PMI overrates a pair that was seen once, so a pair of weight w keeps w / (w + DISCOUNT) of it."""
LEAST_KEPT = (0.2, 0.7)
"""Weaker values are dropped: the first for a small text, rising to the second for a large one."""
SMALL_AND_LARGE = (8_000_000, 20_000_000)
MOST_PLACES = 20_000
"""A word that occurs more often is looked at only this often, evenly over the text."""
THREADS = min(os.cpu_count() or 1, 8)
_ROWS_AT_ONCE = 200


def positive_pmi(
    text: Ints, counts: NDArray[np.int64], rows: int, columns: int
) -> sparse.csr_array:
    """`text` holds each word's rank by frequency. A word d places away has the weight 1 / d."""
    starts = np.concatenate([[0], np.cumsum(counts[:rows])])
    places = _places(text, starts)
    chance = (counts[:columns] / counts[:columns].sum()).astype(np.float32)
    least = float(np.interp(len(text), SMALL_AND_LARGE, LEAST_KEPT))

    def block(first: int) -> sparse.csr_array:
        content = _rows(text, places, starts[first : first + _ROWS_AT_ONCE + 1], chance, least)
        return sparse.csr_array(content, shape=(min(_ROWS_AT_ONCE, rows - first), columns))

    with ThreadPoolExecutor(THREADS) as pool:
        return sparse.vstack(list(pool.map(block, range(0, rows, _ROWS_AT_ONCE))), format="csr")


@njit(cache=True, nogil=True)
def _places(text: Ints, starts: NDArray[np.int64]) -> Ints:
    """Where each word occurs, the commonest word first: a counting sort."""
    places = np.empty(starts[-1], np.int32)
    free = starts.copy()
    for place in range(len(text)):
        word = text[place]
        if 0 <= word < len(starts) - 1:
            places[free[word]] = place
            free[word] += 1
    return places


@njit(cache=True, nogil=True)
def _rows(
    text: Ints, places: Ints, starts: NDArray[np.int64], chance: NDArray[np.float32], least: float
) -> tuple[NDArray[np.float32], Ints, Ints]:
    """Some rows in CSR form. The text must begin and end with END_OF_DOCUMENT."""
    columns = len(chance)
    weights = np.zeros(columns, np.float32)
    met = np.empty(columns, np.int32)
    values = np.empty(len(starts) * columns, np.float32)
    indices = np.empty(len(starts) * columns, np.int32)
    ends = np.zeros(len(starts), np.int32)
    written = 0
    for row in range(len(starts) - 1):
        stride = (starts[row + 1] - starts[row]) // MOST_PLACES + 1
        different, total = 0, 0.0
        for place in places[starts[row] : starts[row + 1] : stride]:
            for step in (-1, 1):
                for distance in range(1, NEAR_DISTANCE + 1):
                    other = text[place + step * distance]
                    if other == END_OF_DOCUMENT:
                        break
                    if other < columns:
                        if not weights[other]:
                            met[different] = other
                            different += 1
                        weights[other] += 1 / distance
                        total += 1 / distance
        for column in met[:different]:
            weight, weights[column] = weights[column], 0
            value = np.log(weight / (total * chance[column])) * weight / (weight + DISCOUNT)
            if value > least:
                indices[written], values[written] = column, value
                written += 1
        ends[row + 1] = written
    return values[:written].copy(), indices[:written].copy(), ends
