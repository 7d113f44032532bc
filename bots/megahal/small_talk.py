"""Keywords for remarks that have none, and something to say when the brain has nothing."""

import re
import tomllib

import numpy as np

from bots.megahal.options import built_in
from bots.megahal.words import in_sentence_case, words_of

_DATA = tomllib.loads(built_in("cues.toml"))
_CUES = [(re.compile(rf"\b(?:{ending})$"), words) for ending, words in _DATA["cues"].items()]
_QUESTION = re.compile(_DATA["questions"]["opening"].replace("\n", ""), re.IGNORECASE)


def opens_a_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def is_question(sentence: str) -> bool:
    """Many people leave the question mark out."""
    return sentence.endswith(("?", "？", "؟")) or opens_a_question(sentence)


def shrug(random: np.random.Generator) -> list[str]:
    """The words for an answer to something that the brain has never heard of."""
    return _pick(_DATA["shrugs"], random)


def _pick(answers: str, random: np.random.Generator) -> list[str]:
    return str(random.choice(answers.split("|"))).split()


def cued_words(sentence: str, random: np.random.Generator) -> list[str]:
    """The words for an answer, if the sentence is a commonplace."""
    plain = " ".join(words_of(sentence))
    for ending, answers in _CUES:
        if ending.search(plain):
            return _pick(answers, random)
    return []


def stalls(random: np.random.Generator) -> list[str]:
    """All of them, in an order that uses every line before any comes again."""
    openers, lines = (random.permutation(_DATA["stalls"][part]) for part in ("openers", "lines"))
    return [
        in_sentence_case(openers[(turn + number) % len(openers)] + line)
        for turn in range(len(openers))
        for number, line in enumerate(lines)
    ]
