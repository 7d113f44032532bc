"""From a persona as its author wrote it to the things that one character may say."""

import re
from collections.abc import Iterator, Sequence

from bots.alternatives import with_one_of_each

LONGEST_SENTENCE_WORDS = 14

# Not after a question, which its answer follows ("My age? 34."), nor after a title or an initial.
_STATEMENT_END = re.compile(
    r"(?<!\b(?:Dr|Mr|Ms|St|Mt|dr|mr|ms|st|vs)\.)(?<!\b[Mm]rs\.)(?<!\bProf\.)(?<!\b[^\W\d]\.)"
    r"(?:(?:(?<=[.!…])|(?<=[.!][\"”)]))\s+|(?<=[a-z][.!])(?=[A-Z])|(?<=[。！])\s*(?![」』]))"
)
_NEXT_CLAUSE = re.compile(
    r";\s+|(?:,\s+(?:and\s+|but\s+)?|\s+(?:and|but)\s+)(?=I\b|my name\b)", re.IGNORECASE
)


def character(persona: Sequence[str], number: int) -> list[str]:
    """Takes the same one of every {this|that}, so that a name does not always mean the program."""
    lines = (with_one_of_each(line, lambda some: some[number % len(some)]) for line in persona)
    return [statement for line in lines for statement in _statements(line)]


def _statements(line: str) -> Iterator[str]:
    """Each is said whole, so a paragraph left in one piece would be recited."""
    for sentence in filter(None, _STATEMENT_END.split(line.strip())):
        is_long = len(sentence.split()) > LONGEST_SENTENCE_WORDS
        yield from _NEXT_CLAUSE.split(sentence) if is_long else [sentence]
