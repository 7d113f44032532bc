"""Small brains, and a slow model that is plainly right to check them against."""

import math
import struct
from collections import Counter, defaultdict
from itertools import product

from bots.megahal.lesson import Lesson
from bots.megahal.words import END, split

PETS = [
    f"{who} {does} {what} {when}"
    for number, (who, does, what, when) in enumerate(
        product(
            ["My dog", "The old cat", "Our neighbour", "A tired postman", "Her parrot"],
            ["is in the", "sleeps in the", "sings in the", "was hiding in the"],
            ["garden all", "kitchen all", "rain all", "back of the van all"],
            ["day.", "night!", "the time", "summer, I think."],
        )
    )
    if number % 7 == 0
]


def brain_of(lines, order=4, vocabulary=None):
    lesson = Lesson(order, vocabulary)
    lesson.add_lines(lines)
    return lesson.brain()


def tokens_of(line):
    return [token for token in split(line.strip().casefold()) if token]


def table_of(brain):
    """For each direction, the count of each longest n-gram, by its text. "" ends a line."""
    tables = []
    for grams in brain.grams():
        table = Counter()
        for row, count in zip(
            grams.symbols.reshape(-1, brain.order + 1), grams.counts, strict=True
        ):
            row = row.tolist()
            row = row[: row.index(END) + 1] if END in row else row
            table[tuple(brain.vocabulary.spellings[s].casefold() for s in row)] += int(count)
        tables.append(table)
    return tables


class SlowModel:
    def __init__(self, lines, order=4):
        self.order = order
        self.successors = [defaultdict(Counter), defaultdict(Counter)]
        self.tables = [Counter(), Counter()]
        for tokens in filter(None, map(tokens_of, lines)):
            for side, text in enumerate([[*tokens, ""], [*reversed(tokens), ""]]):
                for at, token in enumerate(text):
                    self.tables[side][tuple(text[at : at + order + 1])] += 1
                    for length in range(min(at, order) + 1):
                        self.successors[side][tuple(text[at - length : at])][token] += 1

    def probability(self, side, context, token):
        successors = self.successors[side][tuple(context)]
        return successors[token] / successors.total()

    def likelihood(self, tokens, seed_at):
        """Of growing these tokens forwards, then backwards, from the one at that place."""
        likelihood = 1.0
        walks = [([*tokens[seed_at:], ""], 1), ([*reversed(tokens), ""], len(tokens) - seed_at)]
        for side, (text, grown) in enumerate(walks):
            for at in range(grown, len(text)):
                if likelihood:
                    context = text[max(0, at - self.order) : at]
                    likelihood *= self.probability(side, context, text[at])
        return likelihood

    def information(self, tokens, keywords):
        terms = []
        for side, text in enumerate([tokens, tokens[::-1]]):
            for at, token in enumerate(text):
                if token in keywords:
                    contexts = [text[at - n : at] for n in range(min(at, self.order) + 1)]
                    chances = [self.probability(side, context, token) for context in contexts]
                    terms.append(-math.log2(sum(chances) / len(chances)))
        bits = sum(terms)
        if len(terms) >= 8:
            bits /= math.sqrt(len(terms) - 1)
        return bits / len(terms) if len(terms) >= 16 else bits

    def as_classic_file(self, width, encoding="utf-8"):
        words = ["<ERROR>", "", *sorted(set(self.successors[0][()]) - {""})]

        def tree(side, path, count):
            successors = self.successors[side].get(path, {})
            yield struct.pack("<H", words.index(path[-1]) if path else 0)
            yield sum(successors.values()).to_bytes(width, "little")
            yield struct.pack("<HH", count, len(successors))
            for token in sorted(successors, key=words.index):
                yield from tree(side, (*path, token), successors[token])

        encoded = [(word or "<FIN>").upper().encode(encoding) for word in words]
        parts = [b"MegaHALv8", bytes([self.order]), *tree(0, (), 0), *tree(1, (), 0)]
        parts += [len(words).to_bytes(width, "little"), *(bytes([len(w)]) + w for w in encoded)]
        return b"".join(parts)
