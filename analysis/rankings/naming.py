"""What people are called in an export: their names, or "Judge 1"."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from analysis.rankings.play import Play
from contest.models import Contest, Role
from contest.people import pseudonyms

WORD = re.compile(r"[^\W\d_]{2,}|\d{5,}")
# "Judge Dee" and "The Major" are not given away by their first words.
COMMON_WORDS = {*Role.values, "participant", "human", "person", "the", "of", "and"}


@dataclass(frozen=True)
class Naming:
    names: Mapping[int, str]
    private_words: frozenset[str] = frozenset()

    def text(self, typed: str) -> str:
        """Free text without the words of people's names. A nickname gets through."""
        if not self.private_words:
            return typed
        return WORD.sub(
            lambda word: "[name]" if word[0].casefold() in self.private_words else word[0], typed
        )


def naming_for(contest: Contest, play: Play, with_names: bool) -> Naming:
    if with_names:
        return Naming(play.names)
    public = {*play.simulated, *(program.pk for program in play.programs)}
    private = _words(name for pk, name in play.names.items() if pk not in public)
    return Naming(pseudonyms(contest), private - COMMON_WORDS)


def _words(names: Iterable[str]) -> frozenset[str]:
    return frozenset(word.casefold() for name in names for word in WORD.findall(name))
