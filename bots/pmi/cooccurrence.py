"""Positive PMI between each word and the words around it."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from bots.pmi.matching import NEAR_DISTANCE

END_OF_DOCUMENT = -1
DISCOUNT = 0.5
"""PMI overrates a pair that was seen once, so a pair of weight w keeps w / (w + DISCOUNT) of it."""
LEAST_KEPT = 0.2
_ROWS_AT_ONCE = 500

Ints = NDArray[np.int32]


def positive_pmi(
    text: Ints, counts: NDArray[np.int64], rows: int, columns: int
) -> sparse.csr_array:
    """`text` holds each word's rank by frequency. A word d places away has the weight 1 / d."""
    starts = np.concatenate([[0], np.cumsum(counts[:rows])])
    places = _places(text, starts)
    chance = counts[:columns] / counts[:columns].sum()
    indices = np.empty(_ROWS_AT_ONCE * columns, np.int32)
    values = np.empty(_ROWS_AT_ONCE * columns, np.float32)
    blocks = []
    for first in range(0, rows, _ROWS_AT_ONCE):
        ends = _fill(
            text, places, starts[first : first + _ROWS_AT_ONCE + 1], chance, indices, values
        )
        content = values[: ends[-1]].copy(), indices[: ends[-1]].copy(), ends
        blocks.append(sparse.csr_array(content, shape=(len(ends) - 1, columns)))
    return sparse.vstack(blocks, format="csr")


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
def _fill(
    text: Ints,
    places: Ints,
    starts: NDArray[np.int64],
    chance: NDArray[np.float64],
    indices: Ints,
    values: NDArray[np.float32],
) -> Ints:
    """Writes some rows in CSR form. The text must begin and end with END_OF_DOCUMENT."""
    columns = len(chance)
    weights = np.zeros(columns + 1)
    ends = np.zeros(len(starts), np.int32)
    written = 0
    for row in range(len(starts) - 1):
        for place in places[starts[row] : starts[row + 1]]:
            for step in (-1, 1):
                for distance in range(1, NEAR_DISTANCE + 1):
                    other = text[place + step * distance]
                    if other == END_OF_DOCUMENT:
                        break
                    weights[min(other, columns)] += 1 / distance
        total = weights[:columns].sum()
        for column in range(columns):
            weight, expected = weights[column], total * chance[column]
            if weight > expected:
                value = np.log(weight / expected) * weight / (weight + DISCOUNT)
                if value > LEAST_KEPT:
                    indices[written], values[written] = column, value
                    written += 1
            weights[column] = 0
        ends[row + 1] = written
    return ends
