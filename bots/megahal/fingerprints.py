"""Hashes of whole lines and of their phrases, blind to case and punctuation.

A model of order 4 sees two words back. These let the contestant see further: whether a candidate
is a training line, and which of its phrases no one ever wrote. END closes each of `lines`.
"""

import numpy as np
from numpy.typing import NDArray

from bots.megahal.words import END, Symbols, Vocabulary

Hashes = NDArray[np.uint32]

PHRASE_WORDS = (4, 5)
"""The lengths of phrase. The start and the end of a line count as words."""

_MULTIPLIER = np.uint32(0x9E3779B1)


def _words(vocabulary: Vocabulary, lines: Symbols) -> tuple[Hashes, NDArray[np.intp]]:
    """The hash of each word and END, and the place where each line starts."""
    is_word = vocabulary.sizes > 0
    is_word[END] = True
    words = lines[is_word[lines]]
    starts = np.flatnonzero(np.roll(words, 1) == END)
    return vocabulary.hashes[words], starts


def _mixed(hashes: Hashes) -> Hashes:
    product = hashes * _MULTIPLIER
    return product ^ (product >> np.uint32(15))


def of_lines(vocabulary: Vocabulary, lines: Symbols) -> Hashes:
    words, starts = _words(vocabulary, lines)
    places = np.arange(len(words)) - np.repeat(starts, np.diff(starts, append=len(words)))
    terms = _mixed(_mixed(words) + places.astype(np.uint32))
    return np.add.reduceat(_mixed(terms), starts, dtype=np.uint32)


def of_phrases(vocabulary: Vocabulary, lines: Symbols) -> tuple[Hashes, NDArray[np.intp]]:
    """A row for each length, of the phrases that end at each word; and where each line starts."""
    words, starts = _words(vocabulary, lines)
    phrases, rows = words, []
    for length in range(2, max(PHRASE_WORDS) + 1):
        before = np.roll(phrases, 1)
        before[starts] = 1
        phrases = _mixed(before) + words
        if length in PHRASE_WORDS:
            rows.append(phrases)
    return np.stack(rows), starts


def merged(parts: list[Hashes]) -> Hashes:
    """Sorted, with each value once."""
    hashes = np.concatenate(parts)
    hashes.sort()
    return np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])


def are_among(hashes: Hashes, known: Hashes) -> NDArray[np.bool_]:
    if not len(known):
        return np.zeros(hashes.shape, bool)
    return known[np.minimum(known.searchsorted(hashes), len(known) - 1)] == hashes
