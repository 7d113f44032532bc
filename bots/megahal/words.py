"""Text to symbols and back: words, the non-words between them, and letter case."""

import re
import unicodedata
import zlib
from collections import ChainMap
from collections.abc import Iterable, MutableMapping
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

Symbols = NDArray[np.uint32]

END = 0
"""The symbol that closes every line, in both directions."""
WORD = 2
"""Lengths are counted in half words: a character of a script without spaces is one."""

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af"
)


def _marks() -> str:
    """Vowel signs, accents and joiners, which belong to a word although `\\w` leaves them out."""
    codes = chain(range(0x300, 0x3100), range(0xA600, 0xAC00), range(0xFB00, 0x12000))
    marks = [code for code in codes if unicodedata.category(chr(code))[0] == "M"]
    runs = [list(run) for _, run in groupby(enumerate(marks), lambda pair: pair[1] - pair[0])]
    return "".join(f"{chr(run[0][1])}-{chr(run[-1][1])}" for run in runs) + "\u200c\u200d"


_LETTER = rf"[^\W_{_UNSPACED}]"
_MARK = rf"(?:(?=[^\x00-\x7f])[{_marks()}])"
_WORD = rf"{_LETTER}++(?:(?:'(?={_LETTER})|{_MARK}){_LETTER}*+)*+|[^\W_]{_MARK}*+"
_WORD_OR_NEWLINE = re.compile(rf"({_WORD}|\n)")
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\xa0\u202f\u2028\u2029\ud800-\udfff]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=\w)")
_SENTENCE_START = re.compile(r"(^[\"'(¿¡\s]*|(?<!\.)[.!?]\s+)(\w)")
_PRONOUN_I = re.compile(r"(?<![\w'.])i(?=$|[\s,!?]|'[a-z]|\.(?!\w))")


def tidy(text: str) -> str:
    """One form for each character, with a space for a control, a colour code or a hard space."""
    return _CONTROL.sub(" ", unicodedata.normalize("NFC", text).replace("’", "'"))


def split(text: str) -> list[str]:
    """Non-words and words in turn. A non-word may be empty, and a newline counts as a word."""
    return _WORD_OR_NEWLINE.split(text)


def words_of(text: str) -> list[str]:
    """The words alone, with case folded."""
    return split(tidy(text).casefold())[1::2]


def sentences_of(line: str) -> list[str]:
    return _SENTENCE_BREAK.split(line)


def in_sentence_case(text: str) -> str:
    text = _PRONOUN_I.sub("I", text)
    return _SENTENCE_START.sub(lambda match: match[1] + match[2].title(), text)


def _size(spelling: str) -> int:
    if not spelling[:1].isalnum():
        return 0
    return 1 if _UNSPACED_LETTER.match(spelling) else WORD


@dataclass
class Vocabulary:
    """Numbers the symbols. Spellings that differ only in case are one symbol."""

    spellings: list[str]
    numbers: MutableMapping[str, int]
    sizes: NDArray[np.uint8]
    hashes: NDArray[np.uint32]
    """Of each symbol's text, so that a line's fingerprint is the same in every brain."""

    @classmethod
    def empty(cls) -> "Vocabulary":
        return cls([""], {"": END}, np.zeros(1, np.uint8), np.zeros(1, np.uint32))

    def __len__(self) -> int:
        return len(self.spellings)

    def branch(self) -> "Vocabulary":
        """A vocabulary that can grow while this one stays as it is."""
        numbers = ChainMap({}, self.numbers)
        return Vocabulary(self.spellings.copy(), numbers, self.sizes, self.hashes)

    def add(self, spellings: Iterable[str]) -> Symbols:
        """The number of each. A new symbol keeps the first spelling that is given for it."""
        known = len(self)
        found = []
        for spelling in spellings:
            number = self.numbers.setdefault(spelling.casefold(), len(self.spellings))
            if number == len(self.spellings):
                self.spellings.append(spelling)
            found.append(number)
        if new := self.spellings[known:]:
            hashes = [zlib.crc32(spelling.casefold().encode()) for spelling in new]
            self.sizes = np.append(self.sizes, np.array([*map(_size, new)], np.uint8))
            self.hashes = np.append(self.hashes, np.array(hashes, np.uint32))
        return np.array(found, np.uint32)

    def spell(self, symbols: Symbols) -> str:
        return "".join([self.spellings[symbol] for symbol in symbols.tolist()]).strip()
