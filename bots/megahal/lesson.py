"""Gathers lines of text and the counts of other brains, and makes a brain of them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice

import numpy as np

from bots.megahal import fingerprints, trie
from bots.megahal.brain import Brain
from bots.megahal.lists import Lists
from bots.megahal.trie import Grams
from bots.megahal.words import END, Symbols, Vocabulary, split, tidy

LINES_AT_ONCE = 10_000


class Lesson:
    def __init__(self, order: int, vocabulary: Vocabulary | None = None) -> None:
        self.order = order
        self.vocabulary = vocabulary.branch() if vocabulary else Vocabulary.empty()
        self.lists: Lists = {}
        self._lines = np.zeros(0, np.uint32)
        self._forward: list[Grams] = []
        self._backward: list[Grams] = []
        self._fingerprints: list[fingerprints.Hashes] = []

    def add_lines(self, lines: Iterable[str]) -> None:
        self._lines = np.concatenate([self._lines, encode(lines, self.vocabulary)])

    def add_counts(self, spellings: list[str], order: int, forward: Grams, backward: Grams) -> None:
        """Counts can be cut to a lower order but not raised, so the lowest order prevails."""
        numbers = self.vocabulary.add(spellings)
        self.order = min(self.order, order)
        self._forward.append(forward.renumbered(numbers))
        self._backward.append(backward.renumbered(numbers))

    def add_brain(self, brain: Brain) -> None:
        self.add_counts(brain.vocabulary.spellings, brain.order, *brain.grams())
        self._fingerprints.append(brain.fingerprints)
        self.lists.update(brain.lists)

    def brain(self) -> Brain:
        lines, size = self._lines, len(self.vocabulary)
        mirrored = np.roll(lines[::-1], -1)
        whole = fingerprints.of_lines(self.vocabulary, lines)
        phrases, _ = fingerprints.of_phrases(self.vocabulary, lines)
        return Brain(
            self.order,
            self.vocabulary,
            trie.build([*self._forward, Grams.of_lines(lines)], self.order, size),
            trie.build([*self._backward, Grams.of_lines(mirrored)], self.order, size),
            fingerprints.merged([*self._fingerprints, whole, *phrases]),
            self.lists,
        )


def encode(lines: Iterable[str], vocabulary: Vocabulary) -> Symbols:
    """The lines as symbols, each closed by END. New symbols join the vocabulary."""
    nothing, newline = 0, 1
    forms: dict[str, int] = defaultdict(count(2).__next__, {"": nothing, "\n": newline})
    tidied = filter(None, (tidy(line).strip() for line in lines))
    calmed = (line.lower() if line.isupper() else line for line in tidied)
    pieces = [np.zeros(0, np.uint32)]
    while batch := list(islice(calmed, LINES_AT_ONCE)):
        tokens = split("\n".join(batch) + "\n")
        piece = np.fromiter(map(forms.__getitem__, tokens), np.uint32, len(tokens))
        pieces.append(piece[piece != nothing])
    text = np.concatenate(pieces)

    # A symbol is spelt as it most often is inside a sentence, where a capital means something.
    stops = np.array([form == "\n" or form.rstrip(" \"'").endswith((*".!?",)) for form in forms])
    votes = np.bincount(text[1:][~stops[text[:-1]]], minlength=len(forms))
    spellings = [
        form.lower() if not inside and form[1:] == form[1:].lower() else form
        for form, inside in zip(forms, votes.tolist(), strict=True)
    ]
    spellings[newline] = vocabulary.spellings[END]
    ranking = np.argsort(-votes, kind="stable")
    numbers = np.empty(len(forms), np.uint32)
    numbers[ranking] = vocabulary.add([spellings[form] for form in ranking.tolist()])
    return numbers[text]
