"""Word vectors, for the questions that a corpus is too small to answer by counting."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bots.pmi.lexicon import word_list
from bots.pmi.words import STOP_WORDS, content_words, stems_of

Vector = NDArray[np.float32]

TRUSTED_FROM = 50_000
"""Vectors that were learnt from fewer words than this are mostly noise."""
REFERENCE_WORDS = 5000
COMMON_WORD_SHARE = 2e-4
"""In a phrase, a word that makes up this share of the corpus counts half as much as a rare one."""
RARE_COUNT = 10
RELATIVES_WEIGHT = 0.7
SHARED_LETTERS = 4
SURE_LETTERS = 6
"""An invented word often shares four letters with a real one, and seldom six."""
_ENDINGS = word_list(
    "y ily iness er est ist ism ish ic ical al ally ous ously ive able ful ment ery"
)


def unit(vectors: Vector, out: Vector | None = None) -> Vector:
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    return np.divide(vectors, np.maximum(lengths, 1e-9), out=out)


class Vectors:
    """A row for each stem, the commonest first.

    Rows are filed under the words themselves, not their stems, which vary with the stemmer's
    version: an index means the same to every installation.
    """

    def __init__(self, forms: list[str], counts: NDArray[np.int64], matrix: Vector) -> None:
        self._forms = forms
        self.counts = counts
        self._matrix = matrix
        self._total = int(counts.sum())

    def save(self, folder: Path) -> None:
        folder.mkdir()
        (folder / "words.txt").write_text("\n".join(self._forms), encoding="utf-8")
        np.save(folder / "counts.npy", self.counts)
        np.save(folder / "vectors.npy", self._matrix.astype(np.float16))

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        return cls(
            (folder / "words.txt").read_text(encoding="utf-8").splitlines(),
            np.load(folder / "counts.npy"),
            np.asarray(np.load(folder / "vectors.npy", mmap_mode="r")),
        )

    @property
    def is_trusted(self) -> bool:
        return self._total >= TRUSTED_FROM

    def warm_up(self) -> None:
        """Builds the look-up tables now, so that no question waits for them."""
        _ = self.rows, self._alphabetical, self.reference, self.background

    @cached_property
    def words(self) -> list[str]:
        """The commonest form of each row's stem."""
        return [forms.partition(" ")[0] for forms in self._forms]

    @cached_property
    def rows(self) -> dict[str, int]:
        """By the forms that the corpus has. `row` finds other forms too."""
        return {word: row for row, forms in enumerate(self._forms) for word in forms.split()}

    @cached_property
    def _rows_by_stem(self) -> dict[str, int]:
        stems = stems_of(self.words)
        return {stems[row]: row for row in reversed(range(len(stems)))}

    @cached_property
    def _alphabetical(self) -> list[str]:
        return sorted(self._rows_by_stem)

    def row(self, word: str) -> int | None:
        row = self.rows.get(word)
        return self._rows_by_stem.get(stems_of([word])[0]) if row is None else row

    def forms(self, word: str) -> list[str]:
        """The word, and the others of its stem that the corpus uses most."""
        row = self.row(word)
        return list(dict.fromkeys([word, *([] if row is None else self._forms[row].split())]))

    def at(self, rows: Sequence[int]) -> Vector:
        return np.asarray(self._matrix[list(rows)], np.float32)

    def known_rows(self, words: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(row for word in words if (row := self.row(word)) is not None))

    def times_seen(self, word: str) -> int:
        """In any of its forms."""
        return int(self.counts[self.known_rows([word])].sum())

    def weights(self, rows: Sequence[int]) -> Vector:
        """What each word counts for among others: the commoner, the less."""
        shares = self.counts[list(rows)] / max(self._total, 1)
        return (COMMON_WORD_SHARE / (COMMON_WORD_SHARE + shares)).astype(np.float32)

    @cached_property
    def background(self) -> Vector:
        """What the words of any passage come to, on average."""
        rows = range(min(len(self.counts), 2 * REFERENCE_WORDS))
        weights = self.weights(rows) * self.counts[: len(rows)].astype(np.float32)
        return weights @ self.at(rows) / max(weights.sum(), 1e-9)

    def of(self, text: str) -> Vector | None:
        """The meaning of a word or phrase, or None if the corpus has none of its words."""
        rows = self.known_rows(content_words(text))
        vector = self.weights(rows) @ self.at(rows)
        return unit(vector) if vector.any() else None

    def with_relatives(self, text: str) -> Vector | None:
        """As `of`, but a rare or unseen word leans on its root and on words that begin alike."""
        words, own = content_words(text), self.of(text)
        if len(words) != 1:
            return own
        [word] = words
        if own is None:
            roots = (word.removesuffix(ending) for ending in _ENDINGS)
            found = (self.of(root) for root in roots if len(root) >= SHARED_LETTERS)
            family = next((v for v in found if v is not None), self._family(word, SURE_LETTERS))
            return family if family.any() else None
        rarity = RARE_COUNT / (RARE_COUNT + self.times_seen(word))
        return unit(own + RELATIVES_WEIGHT * rarity * self._family(word, SHARED_LETTERS))

    def _family(self, word: str, shortest: int) -> Vector:
        """The other stems that begin as it does. The rarer a beginning, the more it counts."""
        [stem] = stems_of([word])
        weights: dict[int, float] = defaultdict(float)
        for length in range(shortest, min(len(stem), 2 * SHARED_LETTERS) + 1):
            first = bisect_left(self._alphabetical, stem[:length])
            last = bisect_left(self._alphabetical, stem[:length] + "\U0010ffff")
            for other in self._alphabetical[first:last]:
                weights[self._rows_by_stem[other]] += 1 / (last - first)
        own = self.row(word)
        rows = [row for row in weights if row != own]
        reliability = np.sqrt(np.minimum(self.counts[rows], 50))
        return unit(
            (reliability * [weights[row] for row in rows]).astype(np.float32) @ self.at(rows)
        )

    @cached_property
    def reference_rows(self) -> list[int]:
        """Ordinary words of this corpus: the spread that a score is judged against."""
        common = enumerate(self.words[:REFERENCE_WORDS])
        return [row for row, word in common if word.isalpha() and word not in STOP_WORDS]

    @cached_property
    def reference(self) -> Vector:
        return self.at(self.reference_rows)

    def standard_score(self, vector: Vector, direction: Vector) -> float:
        """How far the vector lies along the direction, in standard deviations of ordinary words."""
        spread = np.einsum("wd,d->w", self.reference, direction)
        if len(spread) < 2 or spread.std() < 1e-6:
            return 0.0
        return float((vector @ direction - spread.mean()) / spread.std())
