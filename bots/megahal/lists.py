"""Keywords, and the ban, auxiliary, swap and greeting lists that decide them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

from bots.errors import UserError
from bots.megahal.options import built_in
from bots.megahal.words import tidy, words_of

Kind = Literal["ban", "aux", "swp", "grt"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Lists = dict[Kind, list[tuple[str, str]]]
"""Each entry is a word and, in a swap list, the word that it becomes."""

_SEPARATORS = re.compile(r"[\s,;\"]+")


def parse_list(kind: Kind, text: str, name: str) -> list[tuple[str, str]]:
    entries = []
    for number, line in enumerate(text.split("\n"), start=1):
        words = [*filter(None, _SEPARATORS.split(tidy(line).partition("#")[0].casefold()))]
        if kind != "swp":
            entries += [(word, "") for word in words]
        elif len(words) == 2:
            entries.append((words[0], words[1]))
        elif words:
            raise UserError(
                f"{name}, line {number}: a swap is two words, such as MY YOUR, "
                f"but this line has {len(words)}."
            )
    return entries


@cache
def _built_in_lists() -> Lists:
    return {kind: parse_list(kind, built_in(f"english.{kind}"), kind) for kind in KINDS}


class Keywords(NamedTuple):
    main: list[str]
    auxiliary: list[str]
    """These count only in a reply that has a main keyword, so no reply grows from one."""


@dataclass(frozen=True)
class WordLists:
    banned: frozenset[str]
    auxiliary: frozenset[str]
    swaps: dict[str, list[str]]
    greetings: list[str]

    @classmethod
    def of(cls, own: Lists) -> "WordLists":
        lists = _built_in_lists() | own
        swaps = defaultdict(list)
        for word, replacement in lists["swp"]:
            swaps[word].append(replacement)
        ban, aux, grt = ([word for word, _ in lists[kind]] for kind in ("ban", "aux", "grt"))
        return cls(frozenset(ban), frozenset(aux), dict(swaps), grt)

    def keywords(self, said: str) -> Keywords:
        swapped = [new for word in words_of(said) for new in self.swaps.get(word, [word])]
        words = dict.fromkeys(swapped)
        return Keywords(
            [word for word in words if word not in self.banned and word not in self.auxiliary],
            [word for word in words if word in self.auxiliary],
        )
