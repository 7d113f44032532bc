"""What a word is, for the index, the queries and the vectors alike."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import Stemmer
from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are as at be because been before
    being below between both but by can could d did do does doing down during each few for from
    further had has have having he her here hers herself him himself his how i if in into is it its
    itself just ll m me more most my myself no nor not now of off on once only or other our ours
    ourselves out over own re s same she should so some such t than that the their theirs them
    themselves then there these they this those through to too under until up ve very was we were
    what when where which while who whom why will with would you your yours yourself
    yourselves""".split()  # noqa: SIM905
)


@cache
def analyzer(*, keep_case: bool) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    return (builder if keep_case else builder.filter(Filter.lowercase())).build()


def normalise(text: str) -> str:
    """One spelling for each accented letter, and no half of a surrogate pair."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def words_of(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    return analyzer(keep_case=False).analyze(normalise(text))


def content_words(text: str) -> list[str]:
    """The words that carry the meaning, or all of them if none does."""
    words = words_of(text)
    return [word for word in words if word not in STOP_WORDS] or words


@cache
def is_word_character(character: str) -> bool:
    # Python and tantivy disagree about some vowel signs, and the index has the last word.
    return words_of(character) != []


def lower(word: str) -> str:
    """Lower case as the index makes it: letter by letter, so with no final sigma."""
    return "".join(letter.lower() for letter in word)


def stems_of(words: Iterable[str]) -> list[str]:
    # A stemmer may not be shared between threads, and costs nothing to make.
    return list(Stemmer.Stemmer("english", 0).stemWords(list(words)))
