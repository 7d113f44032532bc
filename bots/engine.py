"""The shape of a built-in bot, and the list of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and a few words on what is being done."""


class Talk(Protocol):
    """One conversation. Its methods may block: the host calls them on a thread, one at a time."""

    def reply(self, said: str) -> str:
        """Answers what the judge said, which may be several lines. "" means silence."""

    def finish(self) -> None:
        """Called once, when the conversation is over."""


class Bot(Protocol):
    """A loaded entry, which may hold many conversations at once."""

    def talk(self, seed: int) -> Talk: ...


class Engine(Protocol):
    """What an engine's module provides. Importing that module must load no heavy library."""

    def is_prepared(self, home: Path) -> bool: ...

    def prepare(self, home: Path, progress: Progress) -> None:
        """Builds what every entry needs, if it is missing. Two processes may call it at once."""

    def load(self, home: Path, folder: Path, settings: Mapping[str, Any]) -> Bot:
        """Returns a bot that is ready to answer at once. `folder` is the entry's own."""


@dataclass(frozen=True)
class BuiltIn:
    label: str
    module: str
    plays_a_person: bool = False
    remote: bool = False
    """It waits on a service that may cost money: many replies run at once, and none unasked."""

    @property
    def engine(self) -> Engine:
        return cast(Engine, import_module(self.module))


BUILT_INS = {
    "megahal": BuiltIn("MegaHAL", "bots.megahal.engine"),
    "pmi": BuiltIn("PMI-IR", "bots.pmi.engine"),
    "stand-in": BuiltIn("Simulated person", "bots.stand_in", plays_a_person=True),
}
