"""One direction's Markov model as a flat array of rows, built from counted n-grams.

A row is an n-gram of 1 to order + 1 symbols. Rows stand by length, then in alphabetical order, so
the successors of a context are neighbours. Each row holds its last symbol, the running total of
the counts among those neighbours, and the rows that can follow it. For a row of full length those
are the successors of its last `order` symbols, so a walk never has to look a context up.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from bots.errors import UserError
from bots.megahal.words import END, Symbols

ROW = np.dtype([("symbol", "<u4"), ("total", "<u4"), ("start", "<u4"), ("stop", "<u4")])
Rows = NDArray[np.void]
Int = Any
"""A machine integer in compiled code. An unsigned index spares Numba's test for a negative one."""

NOWHERE = 0
"""The row of an n-gram that was never seen. Nothing follows it."""
ROOT = 1
FIRST = 2
"""Symbol s alone is row FIRST + s, whether or not it was seen."""

MAX_COUNT = 2**31 - 1

# Numba renews its cache by file, so after changing a helper here, touch walk.py.
compiled = njit(cache=True, nogil=True, error_model="numpy")
helper = njit(error_model="numpy", forceinline=True)


class Grams(NamedTuple):
    """N-gram i was seen counts[i] times, and runs from symbols[starts[i]] to full length or END."""

    symbols: Symbols
    starts: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    @classmethod
    def of_lines(cls, lines: Symbols) -> "Grams":
        return cls(lines, np.arange(len(lines), dtype=np.uint32), np.ones(len(lines), np.uint32))

    @classmethod
    def of_table(cls, table: Symbols, counts: NDArray[np.uint32]) -> "Grams":
        return cls(table.ravel(), np.arange(0, table.size, table.shape[1], dtype=np.uint32), counts)

    def renumbered(self, numbers: Symbols) -> "Grams":
        return self._replace(symbols=numbers[self.symbols])


@helper
def following(rows: Rows, row: Int) -> tuple[Int, Int]:
    """The rows that can follow. They lie inside the array even if its file was damaged."""
    start, stop = np.int64(rows[row]["start"]), np.int64(rows[row]["stop"])
    return start, stop if stop <= len(rows) else 0


@helper
def find(rows: Rows, start: Int, stop: Int, symbol: Int) -> Int:
    """The row for a symbol among those from start to stop, or NOWHERE."""
    left = stop - start
    if left <= 0:
        return NOWHERE
    while left > 1:
        half = left >> 1
        start += half * (rows[np.uint64(start + half)].symbol <= symbol)
        left -= half
    return start if rows[np.uint64(start)].symbol == symbol else NOWHERE


def build(parts: Sequence[Grams], order: int, vocabulary_size: int) -> Rows:
    offsets = np.cumsum([0, *(len(part.symbols) for part in parts)])
    if max(offsets[-1], sum(int(part.counts.sum()) for part in parts)) > MAX_COUNT:
        raise UserError("This is more than a brain can count. Train it on less text.")
    none = np.zeros(0, np.uint32)
    symbols = np.concatenate([*(part.symbols for part in parts), np.zeros(order, np.uint32)])
    starts = np.concatenate(
        [none, *(part.starts + int(at) for part, at in zip(parts, offsets, strict=False))]
    )
    counts = np.zeros(len(symbols), np.uint32)
    counts[starts] = np.concatenate([none, *(part.counts for part in parts)])

    spare = np.empty_like(starts)
    for place in range(order, -1, -1):
        _sort_by_symbol(symbols[place:], starts, spare, np.zeros(vocabulary_size + 1, np.uint32))
        starts, spare = spare, starts

    shared = np.zeros(len(starts), np.uint8)
    sizes = np.zeros(order + 1, np.int64)
    _count_rows(symbols, starts, shared, sizes)
    sizes[0] = vocabulary_size
    levels = np.cumsum([FIRST, *sizes])

    rows = np.zeros(levels[-1], ROW)
    singles = rows[FIRST : levels[1]]
    singles["symbol"] = np.arange(vocabulary_size)
    rows[ROOT] = (END, 0, FIRST, levels[1])
    _fill(rows, symbols, starts, counts, shared, levels[:-1] - 1)
    singles["total"] = singles["total"].cumsum()
    _link(rows, levels[1], levels[-2], np.full(levels[-2], ROOT, np.uint32))
    rows.flags.writeable = False  # As a mapped file is, so that one compiled walk serves both.
    return rows


@compiled
def _sort_by_symbol(symbols: Symbols, starts: Symbols, result: Symbols, places: Symbols) -> None:
    """One pass of a radix sort."""
    for start in starts:
        places[symbols[start] + 1] += 1
    for symbol in range(1, len(places)):
        places[symbol] += places[symbol - 1]
    for start in starts:
        symbol = symbols[start]
        result[places[symbol]] = start
        places[symbol] += 1


@compiled
def _count_rows(symbols: Symbols, starts: Symbols, shared: NDArray, sizes: NDArray) -> None:
    """Finds how many symbols each n-gram shares with the one before, and the rows by length."""
    for i in range(len(starts)):
        same = i > 0
        for place in range(len(sizes)):
            symbol = symbols[starts[i] + place]
            same = same and symbol == symbols[starts[i - 1] + place]
            if same:
                shared[i] += 1
            else:
                sizes[place] += 1
            if symbol == END:
                break


@compiled
def _fill(
    rows: Rows, symbols: Symbols, starts: Symbols, counts: Symbols, shared: NDArray, latest: NDArray
) -> None:
    for i in range(len(starts)):
        start = starts[i]
        latest[0] = FIRST + symbols[start]
        rows[latest[0]].total += counts[start]
        for place in range(1, len(latest)):
            if symbols[start + place - 1] == END:
                break
            if place >= shared[i]:
                latest[place] += 1
                row, parent = latest[place], latest[place - 1]
                rows[row].symbol = symbols[start + place]
                if place > shared[i]:
                    rows[parent].start = row
                else:
                    rows[row].total = rows[row - 1].total
                rows[parent].stop = row + 1
            rows[latest[place]].total += counts[start]


@compiled
def _link(rows: Rows, pairs: int, longest: int, suffixes: Symbols) -> None:
    """Points each row of full length at what follows its suffix: itself less its first symbol."""
    for parent in range(FIRST, longest):
        start, stop = following(rows, np.int64(suffixes[parent]))
        for row in range(rows[parent].start, rows[parent].stop):
            symbol = np.int64(rows[row].symbol)
            suffix = FIRST + symbol if parent < pairs else find(rows, start, stop, symbol)
            if row < longest:
                suffixes[row] = suffix
            else:
                rows[row].start, rows[row].stop = rows[suffix].start, rows[suffix].stop


def counts_of_symbols(rows: Rows) -> NDArray[np.int64]:
    totals: NDArray[np.int64] = rows["total"][FIRST : rows[ROOT]["stop"]].astype(np.int64)
    return np.diff(totals, prepend=0)


def grams_of(rows: Rows, order: int, vocabulary_size: int) -> Grams:
    """The counts that `build` was given. Raises ValueError if the rows are not of its making."""
    table = np.zeros((1, order + 1), np.uint32)
    level, at = rows[ROOT:FIRST], FIRST
    tables, tallies = [], []
    for place in range(order + 1):
        widths = level["stop"].astype(np.int64) - level["start"]
        if widths.min(initial=0) < 0 or at + widths.sum() > len(rows):
            raise ValueError("rows out of range")
        table = np.repeat(table, widths, axis=0)
        level, at = rows[at : at + len(table)], at + len(table)
        table[:, place] = level["symbol"]
        counts = np.diff(level["total"], prepend=np.uint32(0))
        eldest = (widths.cumsum() - widths)[widths > 0]
        counts[eldest] = level["total"][eldest]
        complete = ((level["symbol"] == END) | (place == order)) & (counts > 0)
        tables.append(table[complete])
        tallies.append(counts[complete])
    grams = Grams.of_table(np.concatenate(tables), np.concatenate(tallies))
    if grams.symbols.max(initial=0) >= vocabulary_size:
        raise ValueError("unknown symbol")
    return grams
