"""Finding the largest load that each system holds."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

STEP = 1.25
PRECISION = 1.06

Result = dict[str, Any]


@dataclass
class Search:
    name: str
    trial: Callable[[int], Result]
    load: int
    best: Result = field(default_factory=lambda: {"conversations": 0})
    too_many: int = 0

    def try_next_load(self) -> bool:
        """Whether there is more to try. A load that fails gets one more try, for every system."""
        for _ in range(2):
            result = self.trial(self.load)
            print(self.name, result, file=sys.stderr, flush=True)
            if result["held"]:
                self.best = result
                break
        else:
            self.too_many = self.load
        held = self.best["conversations"]
        if not self.too_many:
            self.load = int(held * STEP) + 1
            return True
        self.load = (held + self.too_many) // 2 if held else int(self.too_many / STEP)
        return self.load > held and self.too_many > held * PRECISION


def capacities(searches: list[Search]) -> dict[str, Result]:
    """The systems take turns, so that a slow minute on the machine is shared between them."""
    unfinished = searches
    while unfinished:
        unfinished = [search for search in unfinished if search.try_next_load()]
    return {search.name: search.best for search in searches}
