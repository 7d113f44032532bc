"""Picks the stand-in's lines from script.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from bots.engine import Talk
from bots.stand_in.puzzles import choose, work_out

LONGEST_SENTENCE = 300
MOST_ANSWERS = 2
ASKING_BACK = 0.35

_SENTENCE = re.compile(r"\S.*?(?:[.?!]+(?=\s)|$)", re.MULTILINE)
_INTRODUCTION = re.compile(r"(?:(?i:my name is|my name's|call me) |(?i:i'm|i am) (?=[A-Z]))(\w+)")
_FOLLOW_UP = re.compile(
    r"^(?:(?:and|oh|so|but|ok),? )?(?:why|really|how come|how so|such as|like what|which one|go on)"
    r"(?: is that| not| that)?\W*$|tell me more|\bdo you (?:like|enjoy) (?:it|that)\b"
    r"|what's (?:it|that) like"
)
_SHORTHAND = {"u": "you", "r": "are", "ur": "your", "whats": "what's", "favorite": "favourite"}


@cache
def _script() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("script.toml").read_text(encoding="utf-8"))


class StandInTalk(Talk):
    def __init__(self, seed: int) -> None:
        self._random = Random(f"stand-in {seed}")
        self._facts: dict[str, str] = {}
        for choices in _script()["life"].values():
            self._facts |= self._random.choice(choices)
        self._is_casual = self._random.random() < 0.5
        self._used: list[str] = []
        """The script's lines that have been said, oldest first."""
        self._topic: dict[str, Any] = {}

    def reply(self, said: str) -> str:
        said = said.replace("’", "'")
        sentences = [sentence[:LONGEST_SENTENCE] for sentence in _SENTENCE.findall(said)]
        if not sentences:
            return self._in_own_style([self._stock("opening")])
        if introduction := _INTRODUCTION.search(said):
            self._facts["judge"] = introduction[1].capitalize()
        answers: list[str] = []
        topics: list[dict[str, Any]] = []
        for sentence in map(_plain, sentences[-MOST_ANSWERS:]):
            if answer := self._answer(sentence, topics):
                answers.append(answer)
        if not answers:
            answers.append(self._stock(_kind_of(_plain(sentences[-1]))))
            self._topic = {}
        elif topics and self._random.random() < ASKING_BACK and not answers[-1].endswith("?"):
            answers += self._fresh(topics[-1].get("ask", []))
        return self._in_own_style(answers)

    def _answer(self, sentence: str, topics: list[dict[str, Any]]) -> str | None:
        """Adds the sentence's topic to those that this reply has dealt with."""
        if (total := work_out(sentence)) is not None:
            return self._stock("sum" if total else "hard_sum", answer=total)
        if _FOLLOW_UP.search(sentence):
            return next(iter(self._fresh(self._topic.get("more", []))), None)
        if re.search(r"\b(what's|what is|remember) my name", sentence):
            return self._stock("your_name" if "judge" in self._facts else "no_name")
        topic = next((one for one in _script()["topic"] if re.search(one["when"], sentence)), None)
        choice = None if topic and topic.get("no_choice") else choose(sentence, self._random)
        if choice is not None:
            self._topic = {}
            return self._stock("choice" if choice else "unknown", answer=choice)
        if topic is None or topic in topics:
            return None
        topics.append(topic)
        self._topic = topic
        fresh = self._fresh(topic["say"]) or self._fresh(topic.get("more", []))
        return fresh[0] if fresh else self._stock("again") if sentence.endswith("?") else None

    def _fresh(self, lines: list[str], **facts: str) -> list[str]:
        """One of the lines that has not been said, or none."""
        unused = [line for line in lines if line not in self._used]
        if not unused:
            return []
        self._used.append(self._random.choice(unused))
        return [self._used[-1].format(**self._facts, **facts)]

    def _stock(self, kind: str, **facts: str) -> str:
        """When all of a kind have been said, the oldest comes round again."""
        lines = _script()["stock"][kind]
        if set(lines) <= set(self._used):
            self._used.remove(min(lines, key=self._used.index))
        return self._fresh(lines, **facts)[0]

    def _in_own_style(self, parts: list[str]) -> str:
        text = " ".join(
            part[0].upper() + part[1:] + ("" if part[-1] in "?!" else ".") for part in parts
        )
        return text.lower().removesuffix(".") if self._is_casual else text


def _plain(sentence: str) -> str:
    return re.sub(r"[\w']+", lambda word: _SHORTHAND.get(word[0], word[0]), sentence.lower())


def _kind_of(sentence: str) -> str:
    opening = re.sub(r"^(?:(?:and|so|but|ok|well|oh),? )+", "", sentence)
    for kind, pattern in _script()["kinds"].items():
        if re.search(pattern, opening):
            return str(kind)
    return "remark"
