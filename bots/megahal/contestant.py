"""The rule for a contest: a reply on the subject, of human length, that nobody has said before.

Candidates are scored in bits. Keywords earn their information, as in the paper, but here it is
measured without context: the most surprising context is most often an ungrammatical one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bots.megahal.lists import Keywords, WordLists
from bots.megahal.model import Candidates, Model
from bots.megahal.small_talk import cued_words, stalls
from bots.megahal.walk import MAX_KEYWORDS
from bots.megahal.words import WORD, in_sentence_case, words_of

ATTEMPTS = 12_000
PERSONA_ATTEMPTS = 300
MAX_SYMBOLS = 48
SHORTLIST = 200

MEDIAN_WORDS = 7
LENGTH_SPREAD = 0.3
"""The standard deviation of the logarithm of the length that each reply aims at."""

LENGTH_COST = 9.0
"""Bits lost by a candidate of twice, or half, the length aimed at."""
ODDNESS_COST = 3.0
"""Bits lost for each bit of surprise in the candidate's average word."""
COPY_COST = 40.0
PERSONA_SHARE = 0.6
"""The persona answers a question about the speaker if it holds this much of the information."""
ECHO_WORDS = 4
"""A run of this many of the judge's words, in half a reply or more, is an echo."""

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_SECOND_PERSON = frozenset(["you", "u", "your", "ur", "yours", "yourself", "you're", "youre"])
_SMILEY = re.compile(r"[:;]-?[()]")

Words = tuple[str, ...]


@dataclass(frozen=True)
class _Turn:
    model: Model
    heard: Words
    keywords: Keywords
    is_cued: bool
    size: float
    """The length to aim at, in half words."""

    def information(self, words: list[str]) -> NDArray[np.float64]:
        symbols = [self.model.vocabulary.numbers.get(word, 0) for word in words]
        return np.log2((self.model.counts.sum() + 2) / (self.model.counts[symbols] + 1))


class Contestant:
    def __init__(self, lists: WordLists, persona: Model, random: np.random.Generator) -> None:
        self._lists, self._persona, self._random = lists, persona, random
        self._said: set[Words] = set()
        self._replies = 0

    def reply(self, model: Model, lines: list[str]) -> str:
        sentences = [part for line in lines for part in _SENTENCE_BREAK.split(line)]
        self._said.update(tuple(words_of(text)) for text in lines + sentences)
        turn = self._turn(model, sentences)
        for text in self._offers(turn):
            words = tuple(words_of(text))
            if words and words not in self._said and not _echoes(words, turn.heard):
                break
        self._said.add(words)
        self._replies += 1
        return in_sentence_case(text)

    def _turn(self, model: Model, sentences: list[str]) -> _Turn:
        # People answer the last question, if there is one.
        questions = [sentence for sentence in sentences if sentence.endswith("?")]
        cued = cued_words((questions or sentences or [""])[-1], self._random)
        if cued and len(model.known(cued)) == len(cued):
            keywords = Keywords(cued, [])
        else:
            cued = []
            keywords = self._lists.keywords(" ".join(questions[-1:]))
            if not model.known(keywords.main):
                keywords = self._lists.keywords(" ".join(reversed(sentences)))
            if not model.known(keywords.main) and not self._replies:
                keywords = Keywords([*self._lists.greetings], [])
        size = WORD * MEDIAN_WORDS * self._random.lognormal(0, LENGTH_SPREAD)
        is_greeting = not set(keywords.main).isdisjoint(self._lists.greetings)
        heard = tuple(words_of(" ".join(sentences)))
        return _Turn(model, heard, keywords, bool(cued), size * (0.6 if cued or is_greeting else 1))

    def _offers(self, turn: _Turn) -> Iterator[str]:
        """Replies from the best to the last resort. Each source is tried only if it is needed."""
        if not _SECOND_PERSON.isdisjoint(turn.heard):
            yield from self._from_persona(turn)
        yield from self._from_brain(turn, turn.keywords)
        yield from self._from_brain(turn, Keywords([], []))
        yield from stalls(self._random)

    def _from_persona(self, turn: _Turn) -> Iterator[str]:
        persona, (main, auxiliary) = self._persona, turn.keywords
        if seeds := persona.known(main)[:MAX_KEYWORDS]:
            symbols = persona.known(main + auxiliary)[:MAX_KEYWORDS]
            found = persona.grow(seeds, symbols, PERSONA_ATTEMPTS, 200, self._random)
            worth = turn.information([persona.vocabulary.spellings[s].casefold() for s in symbols])
            share = _held(found, worth[: len(seeds)]) / turn.information(main).sum()
            # The organiser wrote these lines to be said whole.
            whole = persona.has_read(found.vocabulary.fingerprints(found.lines))
            fit = np.flatnonzero(whole & (share >= (0.99 if turn.is_cued else PERSONA_SHARE)))
            for index in fit[np.argsort(-_held(found, worth)[fit], kind="stable")]:
                yield found.text(index)

    def _from_brain(self, turn: _Turn, keywords: Keywords) -> Iterator[str]:
        model = turn.model
        seeds = (model.known(keywords.main) or model.known(keywords.auxiliary))[:MAX_KEYWORDS]
        symbols = model.known(keywords.main + keywords.auxiliary)[:MAX_KEYWORDS]
        found = model.grow(seeds, symbols, ATTEMPTS, MAX_SYMBOLS, self._random)
        worth = np.log2(model.counts.sum() / model.counts[symbols])
        worth[len(seeds) :] *= 0.5

        sizes = np.maximum(found.facts["size"], 1)
        oddness = -np.log2(found.facts["likelihood"]) / (sizes / WORD)
        fingerprints = found.vocabulary.fingerprints(found.lines)
        scores = (
            _held(found, worth)
            - LENGTH_COST * np.abs(np.log2(sizes / turn.size))
            - ODDNESS_COST * oddness
            - COPY_COST * model.has_read(fingerprints)
        )
        ranking = np.argsort(-scores, kind="stable")
        _, firsts = np.unique(fingerprints[ranking], return_index=True)
        for index in ranking[np.sort(firsts)[:SHORTLIST]]:
            if _is_well_formed(text := found.text(index)):
                yield text


def _held(candidates: Candidates, worth: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each candidate, the worth of the keywords that it holds."""
    return ((candidates.facts["keywords"][:, None] >> np.arange(len(worth)) & 1) * worth).sum(1)


def _runs(words: Words, length: int) -> list[Words]:
    return [words[start : start + length] for start in range(len(words) - length + 1)]


def _echoes(words: Words, heard: Words) -> bool:
    length = min(len(words), max(ECHO_WORDS, (len(words) + 1) // 2))
    return not set(_runs(words, length)).isdisjoint(_runs(heard, length))


def _is_well_formed(text: str) -> bool:
    """A chain forgets an open bracket, and can go round in a loop."""
    bare, triples = _SMILEY.sub("", text), _runs(tuple(words_of(text)), 3)
    return (
        bare.count("(") == bare.count(")")
        and bare.count('"') % 2 == 0
        and len(triples) == len(set(triples))
    )
