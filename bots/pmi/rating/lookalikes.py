"""The words that a name calls to mind by its spelling, as French explains such ratings."""

import heapq
from collections import Counter

from bots.pmi.vectors import Vectors

MOST = 8
LEAST_LIKENESS = 0.3
FAMILIAR_WORDS = 20_000
FAMILIAR_COUNT = 3
MAX_LETTERS = 40


def _fragments(word: str) -> set[str]:
    """Its runs of three letters. The marks make its beginning and its ending count."""
    marked = f"<{word}>"
    return {marked[n : n + 3] for n in range(len(marked) - 2)}


def lookalikes(vectors: Vectors, name: str) -> dict[int, float]:
    """The rows of the familiar words most like it, the likest first, each with its weight."""
    wanted = _fragments(name[:MAX_LETTERS])
    familiar = min(FAMILIAR_WORDS, int((vectors.counts >= FAMILIAR_COUNT).sum()))
    marked = [f"<{word}>" for word in vectors.words[:familiar]]
    shared = Counter(row for part in wanted for row, word in enumerate(marked) if part in word)
    likeness = {
        row: 2 * count / (len(wanted) + len(vectors.words[row])) for row, count in shared.items()
    }
    likeness.update(dict.fromkeys(vectors.known_rows([name]), 1.0))
    best = heapq.nlargest(MOST, sorted(likeness), key=likeness.__getitem__)
    return {row: likeness[row] ** 2 for row in best if likeness[row] >= LEAST_LIKENESS}
