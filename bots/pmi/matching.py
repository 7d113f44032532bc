"""Turns a query's tree into a tantivy query that matches exactly the same documents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from tantivy import Occur, Query

from bots.errors import UserError
from bots.pmi.query import And, Near, Node, Or, Phrase, parse
from bots.pmi.shards import CASED_FIELD, LOWER_CASE_FIELD, SCHEMA
from bots.pmi.words import lower

NEAR_DISTANCE = 10
STAR_LETTERS = 5
_ANY = "?"
_WILDCARDS = {"*": f".{{0,{STAR_LETTERS}}}", _ANY: "."}
MAX_WORDS_PLACED = 4000
"""Bounds the work of one query: NEAR may place each word of each pair of phrases twenty times."""


def translate(query: str) -> Query:
    return _Translator().translate(parse(query))


class _Translator:
    def __init__(self) -> None:
        self._words_placed = 0

    def translate(self, tree: Node) -> Query:
        match tree:
            case Phrase(words):
                return self._placed(list(enumerate(words)))
            case Or(options):
                return _any([self.translate(option) for option in options])
            case And(wanted, unwanted):
                return Query.boolean_query(
                    [(Occur.Must, self.translate(part)) for part in wanted]
                    + [(Occur.MustNot, self.translate(part)) for part in unwanted]
                )
            case Near(left, right):
                return _any([way for a in left for b in right for way in self._near(a, b)])

    def _near(self, a: Phrase, b: Phrase) -> Iterator[Query]:
        if len(a.words) == len(b.words) == 1 and not _may_coincide(a.words[0], b.words[0]):
            yield self._placed([(0, a.words[0]), (0, b.words[0])], slop=NEAR_DISTANCE)
            return
        # Slop would let a phrase come apart, or one word be near itself, so spell out every gap.
        for first, second in ((a, b), (b, a)):
            for gap in range(NEAR_DISTANCE):
                start = len(first.words) + gap
                yield self._placed([*enumerate(first.words), *enumerate(second.words, start)])

    def _placed(self, placed: list[tuple[int, str]], slop: int = 0) -> Query:
        """Words at fixed offsets from one another."""
        self._words_placed += len(placed)
        if self._words_placed > MAX_WORDS_PLACED:
            raise UserError("The query has too many phrases under NEAR, or too many *. Split it.")
        # Two stars with letters between are more than tantivy's automata hold, so fix the first.
        for n, (offset, word) in enumerate(placed):
            if re.search(r"\*[^*]+\*", word):
                fixed = (word.replace("*", _ANY * length, 1) for length in range(STAR_LETTERS + 1))
                ways = ([*placed[:n], (offset, each), *placed[n + 1 :]] for each in fixed)
                return _any([self._placed(way, slop) for way in ways])
        words = [word for _, word in placed]
        capitals = set(map(_has_capital, words))
        field = CASED_FIELD if True in capitals else LOWER_CASE_FIELD
        if len(capitals) == 1 and not any("*" in word for word in words):
            if len(words) == 1:
                return Query.term_query(SCHEMA, field, words[0])
            return Query.phrase_query(SCHEMA, field, [*placed], slop)
        if len(words) == 1:
            return Query.regex_query(SCHEMA, field, _pattern(words[0], field))
        patterns = [(offset, _pattern(word, field)) for offset, word in placed]
        return Query.regex_phrase_query(SCHEMA, field, [*patterns], slop)


def _any(queries: Sequence[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _has_capital(word: str) -> bool:
    return lower(word) != word


def _may_coincide(a: str, b: str) -> bool:
    """Whether one word of a document might match both. It may err towards yes."""
    a, b = lower(a), lower(b)
    pairs = ((a, b), (b, a))
    return a == b or any("*" in x and y.startswith(x.partition("*")[0]) for x, y in pairs)


def _pattern(word: str, field: str) -> str:
    capitals = _capitals() if field == CASED_FIELD and not _has_capital(word) else {}
    return "".join(_WILDCARDS.get(c) or f"[{c}{capitals.get(c, '')}]" for c in word)


@cache
def _capitals() -> dict[str, str]:
    """For each lower-case letter, all the letters that lower to it."""
    capitals: dict[str, str] = defaultdict(str)
    # No letter beyond the first two planes has a case.
    for letter in map(chr, range(0x20000)):
        if letter.lower() != letter:
            capitals[letter.lower()] += letter
    return dict(capitals)
