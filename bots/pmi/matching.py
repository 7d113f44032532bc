"""Turns a query's tree into a tantivy query that matches exactly the same documents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from tantivy import Occur, Query, Schema

from bots.errors import UserError
from bots.pmi.query import And, Near, Node, Or, Phrase, Word
from bots.pmi.words import lower

LOWER_CASE_FIELD = "words"
CASED_FIELD = "cased"
NEAR_DISTANCE = 10
STAR = ".{0,5}"
MAX_WORDS_PLACED = 4000
"""Bounds the work of one query: NEAR may place each word of each pair of phrases twenty times."""

_Placed = list[tuple[int, Word]]


def translate(tree: Node, schema: Schema) -> Query:
    return _Translator(schema).translate(tree)


class _Translator:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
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

    def _placed(self, words: _Placed, slop: int = 0) -> Query:
        """Words at fixed offsets from one another."""
        self._words_placed += len(words)
        if self._words_placed > MAX_WORDS_PLACED:
            raise UserError("The query joins too many phrases with NEAR. Split it into several.")
        spellings = [spelling for _, word in words for spelling in word.spellings]
        has_capital = [_has_capital(spelling) for spelling in spellings]
        field = CASED_FIELD if any(has_capital) else LOWER_CASE_FIELD
        is_literal = (
            len(spellings) == len(words)
            and all(has_capital) == any(has_capital)
            and not any("*" in spelling for spelling in spellings)
        )
        if len(words) == 1:
            if is_literal:
                return Query.term_query(self._schema, field, spellings[0])
            return Query.regex_query(self._schema, field, _pattern(words[0][1], field))
        terms: list[str | tuple[int, str]] = [
            (offset, word.spellings[0] if is_literal else _pattern(word, field))
            for offset, word in words
        ]
        build = Query.phrase_query if is_literal else Query.regex_phrase_query
        return build(self._schema, field, terms, slop)


def _any(queries: Sequence[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _has_capital(spelling: str) -> bool:
    return lower(spelling) != spelling


def _may_coincide(a: Word, b: Word) -> bool:
    """Whether one word of a document might match both. It may err towards yes."""

    def overlap(one: str, other: str) -> bool:
        if "*" in one and "*" in other:
            starts = one.partition("*")[0], other.partition("*")[0]
            return starts[0].startswith(starts[1]) or starts[1].startswith(starts[0])
        if "*" in other:
            one, other = other, one
        return other.startswith(one.partition("*")[0]) if "*" in one else one == other

    return any(overlap(lower(x), lower(y)) for x in a.spellings for y in b.spellings)


def _pattern(word: Word, field: str) -> str:
    def letters(spelling: str) -> Iterator[str]:
        any_case = field == CASED_FIELD and not _has_capital(spelling)
        for letter in spelling:
            capitals = _capitals().get(letter, "") if any_case else ""
            yield STAR if letter == "*" else f"[{re.escape(letter)}{capitals}]"

    return "|".join("".join(letters(spelling)) for spelling in word.spellings)


@cache
def _capitals() -> dict[str, str]:
    """For each lower-case letter, all the letters that lower to it."""
    capitals: dict[str, str] = defaultdict(str)
    # No letter beyond the first two planes has a case.
    for letter in map(chr, range(0x20000)):
        if letter.lower() != letter:
            capitals[letter.lower()] += letter
    return dict(capitals)
