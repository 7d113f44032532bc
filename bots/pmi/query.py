"""The paper's query language, read into a tree."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bots.errors import UserError
from bots.pmi.words import is_word_character, normalise

MAX_CHARACTERS = 2000
MAX_DEPTH = 30
LETTERS_BEFORE_STAR = 3
MAX_STARS = 3
OPERATORS = ("AND", "OR", "NOT", "NEAR")


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]


@dataclass(frozen=True)
class Near:
    left: tuple[Phrase, ...]
    right: tuple[Phrase, ...]


@dataclass(frozen=True)
class Or:
    options: tuple["Node", ...]


@dataclass(frozen=True)
class And:
    wanted: tuple["Node", ...]
    unwanted: tuple["Node", ...]


Node = Phrase | Near | Or | And


class QueryError(UserError):
    def __init__(self, column: int, cause: str) -> None:
        super().__init__(f"The query, at character {column}: {cause}")


class _Token(NamedTuple):
    kind: str
    """An operator, a parenthesis, "word" or "end"."""
    text: str
    column: int


def parse(query: str) -> Node:
    """NEAR binds tightest, then AND and AND NOT, then OR."""
    if len(query) > MAX_CHARACTERS:
        raise QueryError(MAX_CHARACTERS + 1, f"it is over {MAX_CHARACTERS:,} characters long.")
    parser = _Parser(_tokens(normalise(query)))
    tree = parser.any_of(depth=0)
    if parser.next.kind == ")":
        raise QueryError(parser.next.column, "this ) closes nothing. Remove it or add a (.")
    return tree


def _tokens(query: str) -> list[_Token]:
    marked = "".join("w" if is_word_character(c) or c == "*" else c for c in query)
    tokens: list[_Token] = []
    quote: _Token | None = None
    for found in re.finditer(r'w+|[()"“”]', marked):
        text, column = query[found.start() : found.end()], found.start() + 1
        if text in '"“”':
            if quote and (not tokens or tokens[-1].column < quote.column):
                raise QueryError(quote.column, "there is no word between these quotes.")
            quote = None if quote else _Token("quote", text, column)
        elif text in ("(", ")"):
            if not quote:
                tokens.append(_Token(text, text, column))
        elif text in OPERATORS and not quote:
            tokens.append(_Token(text, text, column))
        elif 0 <= (star := text.find("*")) < LETTERS_BEFORE_STAR:
            raise QueryError(column + star, "* needs three letters or digits just before it.")
        elif text.count("*") > MAX_STARS:
            raise QueryError(column, f"a word may have {MAX_STARS} * at most.")
        else:
            tokens.append(_Token("word", text, column))
    if quote:
        raise QueryError(quote.column, 'this quote is never closed. Add a ".')
    return [*tokens, _Token("end", "", len(query) + 1)]


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens[::-1]

    @property
    def next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, kind: str) -> _Token | None:
        return self._tokens.pop() if self.next.kind == kind else None

    def any_of(self, depth: int) -> Node:
        options = [self._all_of(depth)]
        while self._take("OR"):
            options.append(self._all_of(depth))
        if self.next.kind == "NOT":
            raise self._lone_not()
        if self.next.kind not in (")", "end"):
            raise QueryError(self.next.column, f"put AND, OR or NEAR before {self.next.text}.")
        return options[0] if len(options) == 1 else Or(tuple(options))

    def _all_of(self, depth: int) -> Node:
        wanted: list[Node] = [self._near(depth)]
        unwanted: list[Node] = []
        while self._take("AND"):
            (unwanted if self._take("NOT") else wanted).append(self._near(depth))
        return And(tuple(wanted), tuple(unwanted)) if unwanted or wanted[1:] else wanted[0]

    def _near(self, depth: int) -> Node:
        tree = self._operand(depth)
        while near := self._take("NEAR"):
            tree = Near(_phrases(tree, near), _phrases(self._operand(depth), near))
        return tree

    def _operand(self, depth: int) -> Node:
        if opening := self._take("("):
            if depth == MAX_DEPTH:
                raise QueryError(opening.column, f"parentheses nest over {MAX_DEPTH} deep.")
            tree = self.any_of(depth + 1)
            if not self._take(")"):
                raise QueryError(opening.column, "this ( is never closed. Add a ).")
            return tree
        words = []
        while word := self._take("word"):
            words.append(word.text)
        if words:
            return Phrase(tuple(words))
        if self.next.kind == "NOT":
            raise self._lone_not()
        place = f"before {self.next.text}" if self.next.text else "at the end"
        raise QueryError(self.next.column, f"a word is missing {place}.")

    def _lone_not(self) -> QueryError:
        return QueryError(
            self.next.column, 'NOT must follow AND. For the word itself, write "not".'
        )


def _phrases(operand: Node, near: _Token) -> tuple[Phrase, ...]:
    match operand:
        case Phrase():
            return (operand,)
        case Or(options):
            return tuple(phrase for option in options for phrase in _phrases(option, near))
    raise QueryError(
        near.column, "each side of NEAR must be a word, a phrase or an OR of those. Try AND."
    )
