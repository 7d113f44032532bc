"""MegaHAL in conversation: it replies, then learns what it was told."""

from collections.abc import Callable, Sequence

import numpy as np

from bots.corpus import is_abusive
from bots.megahal.brain import Brain
from bots.megahal.contestant import Contestant
from bots.megahal.lesson import Lesson
from bots.megahal.lists import WordLists
from bots.megahal.memory import Memory
from bots.megahal.model import Model
from bots.megahal.options import Rule
from bots.megahal.paper import PaperRule
from bots.megahal.words import tidy

MAX_SAID_CHARS = 4_000
"""Of each line that it hears. This bounds the work that a reply can take."""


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
        self._with_persona = Lesson(brain.order, brain.vocabulary)
        self._with_persona.add_lines(persona)
        alone = Lesson(brain.order)
        alone.add_lines(persona)
        self.persona = Model(alone.brain())

    def talk(self, seed: int) -> "Conversation":
        random = np.random.default_rng(seed % 2**64)
        if self.rule == "paper":
            return Conversation(self, PaperRule(self.lists, random).reply)
        return Conversation(self, Contestant(self.lists, self.persona, random).reply)

    def first_lesson(self) -> Lesson:
        lesson = self._with_persona.branch()
        if self.memory:
            lesson.add_lines(self.memory.lines())
        return lesson


class Conversation:
    """What it is told goes into a small model of its own, which no other conversation reads."""

    def __init__(self, bot: MegaHAL, choose: Callable[[Model, list[str]], str]) -> None:
        self._bot, self._choose = bot, choose
        self._lesson: Lesson | None = None
        self.learned: dict[str, None] = {}
        """In order. A line comes twice when a reply was interrupted, and is learned once."""

    def reply(self, said: str) -> str:
        lines = [tidy(line[:MAX_SAID_CHARS]).strip() for line in said.split("\n") if line.strip()]
        # Made here, not in talk(), because only replies are sure to be off the host's event loop.
        self._lesson = lesson = self._lesson or self._bot.first_lesson()
        reply = self._choose(Model(self._bot.brain, lesson.brain()), lines)
        new = [line for line in lines if line not in self.learned and not is_abusive(line)]
        lesson.add_lines(new)
        self.learned.update(dict.fromkeys(new))
        return reply

    def finish(self) -> None:
        if self._bot.memory:
            self._bot.memory.keep(self.learned)
