"""MegaHAL in conversation: it replies, then learns what it was told."""

from collections.abc import Iterable, Sequence

import numpy as np

from bots.corpus import is_abusive
from bots.engine import Talk
from bots.megahal.brain import Brain
from bots.megahal.contestant import Contestant
from bots.megahal.lesson import Lesson
from bots.megahal.lists import WordLists
from bots.megahal.memory import Memory
from bots.megahal.model import Model
from bots.megahal.options import Rule
from bots.megahal.paper import PaperRule
from bots.megahal.persona import character
from bots.megahal.small_talk import is_question
from bots.megahal.words import tidy
from bots.protocol import Line

MAX_SAID_CHARS = 10_000
"""It hears the end of anything longer. This bounds the work that a reply can take."""


class MegaHAL:
    """A brain with a persona and a rule. It holds any number of conversations, on any threads."""

    def __init__(
        self,
        brain: Brain,
        rule: Rule = "contestant",
        persona: Sequence[str] = (),
        memory: Memory | None = None,
    ) -> None:
        self.brain, self.rule, self.memory = brain, rule, memory
        self.lists = WordLists.of(brain.lists)
        self._persona = persona

    def talk(self, seed: int) -> "Conversation":
        random = np.random.default_rng(seed % 2**64)
        persona = character(self._persona, int(random.integers(2**32)))
        known = [*persona, *(self.memory.lines() if self.memory else ())]
        if self.rule == "paper":
            return Conversation(self, PaperRule(self.lists, random), known)
        alone = Lesson(self.brain.order)
        alone.add_lines(persona)
        return Conversation(self, Contestant(self.lists, Model(alone.brain()), random), known)


class Conversation(Talk):
    """What it is told goes into a small model of its own, which no other conversation reads."""

    def __init__(
        self, bot: MegaHAL, rule: Contestant | PaperRule, known: Sequence[str] = ()
    ) -> None:
        self._bot, self._rule = bot, rule
        self._lesson = Lesson(bot.brain.order, bot.brain.vocabulary)
        self._lesson.add_lines(known)
        # In order. A line comes twice when a reply was interrupted, and is learned once.
        self._learned: dict[str, None] = {}
        self._last_reply = ""

    def recall(self, earlier: list[Line]) -> None:
        self._learn(tidy(line.text).strip() for line in earlier if not line.mine)
        if isinstance(self._rule, Contestant):
            self._rule.recall(earlier)

    def reply(self, said: str) -> str:
        heard = (tidy(line).strip() for line in said[-MAX_SAID_CHARS:].split("\n"))
        lines = [*filter(None, heard)]
        self._last_reply = self._reply_to(lines)
        self._learn(lines)
        return self._last_reply

    def afterthought(self) -> str:
        """It goes on from its own words, but not from a question, nor by the paper's rule."""
        last = self._last_reply
        is_open = last and not is_question(last) and isinstance(self._rule, Contestant)
        return self._reply_to([last]) if is_open else ""

    def _reply_to(self, lines: list[str]) -> str:
        return self._rule.reply(Model(self._bot.brain, self._lesson.brain()), lines)

    def _learn(self, lines: Iterable[str]) -> None:
        new = [line for line in lines if line not in self._learned and not is_abusive(line)]
        self._lesson.add_lines(new)
        self._learned.update(dict.fromkeys(new))

    def finish(self) -> None:
        if self._bot.memory:
            self._bot.memory.keep(self._learned)
