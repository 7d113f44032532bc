"""The shape of a built-in bot, and the list of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast, runtime_checkable

from bots.protocol import Line

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and a few words on what is being done."""


class Talk(Protocol):
    """One conversation. Its methods may block: the host calls them on a thread, one at a time."""

    def reply(self, said: str) -> str:
        """Answers what the judge said, which may be several lines. "" means silence."""

    def finish(self) -> None:
        """Called once, when the conversation is over."""


@runtime_checkable
class Attentive(Protocol):
    """A talk may also have this, and so outlast a restart and know what it really typed."""

    def recall(self, earlier: list[Line]) -> None:
        """Called before each reply, with the conversation up to what is being answered."""


@dataclass
class Account:
    """What a talk reports of itself, for the record."""

    settings: dict[str, Any] = field(default_factory=dict)
    """As they are in force, defaults included. Never a secret."""
    tokens_in: int = 0
    tokens_out: int = 0
    estimated: bool = False


@runtime_checkable
class Accountable(Protocol):
    """A talk may also keep an account."""

    account: Account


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
    "eliza": BuiltIn("ELIZA", "bots.eliza"),
    "llm": BuiltIn("Language model", "bots.llm", remote=True),
    "stand-in": BuiltIn("Simulated person", "bots.stand_in", plays_a_person=True),
}
