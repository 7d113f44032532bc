"""The hot loop: grows candidate replies and measures the information in their keywords.

Every function reads two models, a large `base` and a small `extra`, and adds their counts, which
gives the same probabilities as one model trained on both. A candidate grows in the middle of the
array `text`; `step` is 1 when it grows forwards and -1 when it grows backwards.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bots.megahal.trie import FIRST, NOWHERE, ROOT, Int, Rows, compiled, find, following, helper
from bots.megahal.words import END, WORD, Symbols

CANDIDATE = np.dtype(
    [
        ("stop", "i8"),  # Where its END stands in the array of lines.
        ("size", "i8"),  # In half words.
        ("keywords", "i8"),  # A bit for each keyword that it holds.
        ("information", "f8"),
        ("likelihood", "f8"),  # Of the rest, given the symbol that it grew from.
    ]
)
MEMO = np.dtype([("key", "u8"), ("bits", "f8")])
MEMO_BITS = 12
MAX_KEYWORDS = 32

# Knuth's 64-bit linear congruential generator. Only its high bits are used.
_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)


@helper
def _total(rows: Rows, start: int, stop: int) -> Int:
    return np.int64(rows[np.uint64(stop - 1)].total) if stop > start else 0


@helper
def _count(rows: Rows, start: int, row: int) -> Int:
    return _total(rows, start, row + 1) - _total(rows, start, row)


@helper
def _draw(rows: Rows, start: int, stop: int, ticket: Int) -> Int:
    """The first row whose running total passes the ticket."""
    left = stop - start
    while left > 1:
        half = left >> 1
        start += half * (rows[np.uint64(start + half - 1)].total <= ticket)
        left -= half
    return start


@helper
def _row_of(rows: Rows, text: NDArray, at: int, step: int, length: int) -> int:
    """The row for the `length` symbols before text[at], of which there is at least one."""
    at -= step * length
    row = FIRST + text[np.uint64(at)]
    if row >= following(rows, ROOT)[1]:
        return NOWHERE
    while length > 1 and row != NOWHERE:
        at += step
        length -= 1
        start, stop = following(rows, row)
        row = find(rows, start, stop, text[np.uint64(at)])
    return row


@helper
def _surprise(base: Rows, extra: Rows, text: NDArray, at: int, step: int, longest: int) -> float:
    """In bits, of text[at], with its probability averaged over the lengths of context."""
    probability, contexts = 0.0, 0
    for length in range(longest + 1):
        count = total = 0
        for layer in range(2):
            rows = extra if layer else base
            start, stop = following(rows, _row_of(rows, text, at, step, length) if length else ROOT)
            count += _count(rows, start, find(rows, start, stop, text[at]))
            total += _total(rows, start, stop)
        if total > 0:
            probability += count / total
            contexts += 1
    return -math.log2(probability / contexts) if probability > 0 else 0.0


@compiled
def grow(
    base_forward: Rows,
    base_backward: Rows,
    extra_forward: Rows,
    extra_backward: Rows,
    order: int,
    sizes: NDArray[np.uint8],
    keywords: NDArray[np.int64],
    keyword_bits: NDArray[np.uint32],
    seeds: NDArray[np.int64],
    random: np.uint64,
    text: NDArray[np.int64],
    memo: NDArray[np.void],
    lines: Symbols,
    candidates: NDArray[np.void],
) -> int:
    """Grows a candidate from each seed, and returns how many ended within half of `text`.

    This is one long function because Numba counts references to every array that a call passes.
    """
    limit = len(text) // 2
    every_keyword = (1 << len(keywords)) - 1
    learning = len(extra_forward) > FIRST
    made = written = 0
    for seed in seeds:
        first = last = limit
        text[first] = seed
        held, size, likelihood = np.int64(keyword_bits[seed]), np.int64(sizes[seed]), 1.0
        ended = True

        for side in range(2):
            step = 1 - 2 * side
            base = base_backward if side else base_forward
            extra = extra_backward if side else extra_forward
            at = limit + step
            length = last - first + 1
            row = extra_row = NOWHERE
            ended = False
            while length <= limit:
                # A model that has lost the thread may pick it up again at any symbol.
                context = length if length < order else order
                if row == NOWHERE:
                    row = _row_of(base, text, at, step, context)
                if learning and extra_row == NOWHERE:
                    extra_row = _row_of(extra, text, at, step, context)
                start, stop = following(base, row)
                extra_start, extra_stop = following(extra, extra_row)

                if stop - start == 1 and extra_stop <= extra_start:
                    row, extra_row = start, NOWHERE
                else:
                    in_base = _total(base, start, stop)
                    total = in_base + _total(extra, extra_start, extra_stop)
                    if total == 0:
                        break
                    random = random * _MULTIPLIER + _INCREMENT
                    dice = np.int64(random >> np.uint64(16))
                    row = extra_row = NOWHERE

                    # Half the time, steer to a keyword that the reply lacks.
                    if held != every_keyword and dice & 0x8000 and sizes[text[at - step]] != WORD:
                        k = int((dice & 0x7FFF) * len(keywords)) >> 15
                        for _ in range(len(keywords)):
                            if not held >> k & 1:
                                row = find(base, start, stop, keywords[k])
                                extra_row = find(extra, extra_start, extra_stop, keywords[k])
                                if row != NOWHERE or extra_row != NOWHERE:
                                    break
                            k = k + 1 if k + 1 < len(keywords) else 0

                    if row == NOWHERE and extra_row == NOWHERE:
                        ticket = ((dice >> 17) * (total & 0xFFFFFFFF)) >> 31
                        if ticket < in_base:
                            row = _draw(base, start, stop, ticket)
                            drawn = np.int64(base[row].symbol)
                            extra_row = find(extra, extra_start, extra_stop, drawn)
                        else:
                            extra_row = _draw(extra, extra_start, extra_stop, ticket - in_base)
                            row = find(base, start, stop, np.int64(extra[extra_row].symbol))
                    count = _count(base, start, row) + _count(extra, extra_start, extra_row)
                    likelihood *= count / total

                symbol = base[row].symbol if row != NOWHERE else extra[extra_row].symbol
                ended = symbol == END
                if ended or symbol >= len(sizes) or length == limit:
                    break
                text[np.uint64(at)] = symbol
                held |= keyword_bits[symbol]
                size += sizes[symbol]
                at += step
                length += 1
            if not ended:
                break
            if side:
                first = at + 1
            else:
                last = at - 1
        if not ended:
            continue

        information, terms = 0.0, 0
        for at in range(first, last + 1):
            here = text[np.uint64(at)]
            lines[np.uint64(written)] = here
            written += 1
            if not keyword_bits[np.uint64(here)]:
                continue
            for side in range(2):
                step = 1 - 2 * side
                context = last - at if side else at - first
                context = context if context < order else order
                key = np.uint64(side + 1)
                for back in range(context + 1):
                    key = key * _MULTIPLIER + np.uint64(text[np.uint64(at - step * back)])
                slot = (key * _MULTIPLIER) >> np.uint64(64 - MEMO_BITS)
                if memo[slot].key != key:
                    base = base_backward if side else base_forward
                    extra = extra_backward if side else extra_forward
                    memo[slot].key = key
                    memo[slot].bits = _surprise(base, extra, text, at, step, context)
                information += memo[slot].bits
                terms += 1
        # As in the C program, so that a reply cannot win by length alone.
        if terms >= 8:
            information /= math.sqrt(terms - 1)
        if terms >= 16:
            information /= terms

        lines[written] = END
        candidate = candidates[made]
        candidate.stop, candidate.size, candidate.keywords = written, size, held
        candidate.information, candidate.likelihood = information, likelihood
        written += 1
        made += 1
    return made
