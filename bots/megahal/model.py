"""A brain with what it has learned since, and the candidate replies that the two can make."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bots.megahal import trie, walk
from bots.megahal.brain import Brain
from bots.megahal.fingerprints import Hashes, are_among
from bots.megahal.words import END, Symbols, Vocabulary

LONGEST = 200
"""The most symbols that a reply may have: about a hundred words."""

_NO_ROWS = np.frombuffer(bytes(trie.FIRST * trie.ROW.itemsize), trie.ROW)


@dataclass(frozen=True)
class Candidates:
    vocabulary: Vocabulary
    lines: Symbols
    """All their symbols, with END after each candidate."""
    facts: NDArray[np.void]
    """A `walk.CANDIDATE` for each."""

    def __len__(self) -> int:
        return len(self.facts)

    def symbols(self, index: int) -> Symbols:
        stops = self.facts["stop"]
        return self.lines[stops[index - 1] + 1 if index else 0 : stops[index]]

    def only(self, indices: NDArray[np.intp]) -> "Candidates":
        facts = self.facts[indices]
        lengths = np.diff(self.facts["stop"], prepend=-1)[indices]
        stops = lengths.cumsum() - 1
        places = np.arange(lengths.sum()) + np.repeat(facts["stop"] - stops, lengths)
        facts["stop"] = stops
        return Candidates(self.vocabulary, self.lines[places], facts)

    def text(self, index: int) -> str:
        return self.vocabulary.spell(self.symbols(index))


class Model:
    def __init__(self, base: Brain, extra: Brain | None = None) -> None:
        """The vocabulary of `extra` must be a branch of that of `base`."""
        self.base, self.extra = base, extra
        self.vocabulary = (extra or base).vocabulary
        self.counts = np.zeros(len(self.vocabulary), np.int64)
        for brain in filter(None, (base, extra)):
            counts = trie.counts_of_symbols(brain.forward).clip(0)
            self.counts[: len(counts)] += counts
        self.counts[END] = 0

    def known(self, words: Sequence[str]) -> list[int]:
        """The symbols for those words that the model has seen."""
        symbols = (self.vocabulary.numbers.get(word, END) for word in words)
        return [symbol for symbol in dict.fromkeys(symbols) if self.counts[symbol]]

    def knows_all(self, words: Sequence[str]) -> bool:
        return 0 < len(self.known(words)) == len(words)

    def has_read(self, hashes: Hashes) -> NDArray[np.bool_]:
        found = are_among(hashes, self.base.fingerprints)
        return found | are_among(hashes, self.extra.fingerprints) if self.extra else found

    def grow(
        self,
        seeds: Sequence[int],
        keywords: Sequence[int],
        attempts: int,
        max_symbols: int,
        random: np.random.Generator,
    ) -> Candidates:
        """Grows from the seeds or, with none, from any word. One that runs too long is dropped."""
        sizes = self.vocabulary.sizes
        if seeds:
            starts = np.array(seeds, np.int64)[random.integers(len(seeds), size=attempts)]
        elif (weights := self.counts * (sizes > 0)).any():
            starts = random.choice(len(weights), attempts, p=weights / weights.sum())
        else:
            starts = np.zeros(0, np.int64)
        wanted = np.array(keywords[: walk.MAX_KEYWORDS], np.int64)
        bits = np.zeros(len(sizes), np.uint32)
        bits[wanted] = 1 << np.arange(len(wanted))
        lines = np.empty(attempts * (max_symbols + 1), np.uint32)
        facts = np.empty(attempts, walk.CANDIDATE)
        made = walk.grow(
            self.base.forward,
            self.base.backward,
            self.extra.forward if self.extra else _NO_ROWS,
            self.extra.backward if self.extra else _NO_ROWS,
            self.base.order,
            sizes,
            wanted,
            bits,
            starts,
            random.integers(2**64, dtype=np.uint64),
            np.zeros(2 * max_symbols + 1, np.int64),
            np.zeros(2**walk.MEMO_BITS, walk.MEMO),
            lines,
            facts,
        )
        written = facts["stop"][made - 1] + 1 if made else 0
        return Candidates(self.vocabulary, lines[:written], facts[:made])
