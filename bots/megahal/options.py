"""An entry's settings and the engine's limits. Pages import this, so it loads no heavy library."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from bots.errors import UserError

DATA = Path(__file__).parent / "data"

MAGIC = b"ParlourBrain"
CLASSIC_MAGIC = b"MegaHALv8"

ORDER = 4
MAX_ORDER = 10
MAX_PERSONA_CHARS = 20_000

Rule = Literal["contestant", "paper"]


class Options(msgspec.Struct, frozen=True):
    rule: Rule = "contestant"
    persona: str | None = None
    """A sentence a line. None means the built-in persona."""
    keep: bool = False
    """Whether later conversations know what earlier ones taught."""
    brain: str = ""
    """The name of a brain in the entry's folder, or "" for the default brain."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Options":
        try:
            return msgspec.convert(dict(settings), cls)
        except msgspec.ValidationError as error:
            raise UserError(f"MegaHAL's settings are not valid: {error}.") from error

    @property
    def persona_text(self) -> str:
        return built_in("persona.trn") if self.persona is None else self.persona


def built_in(name: str) -> str:
    return (DATA / name).read_text("utf-8")


def utterances(text: str) -> list[str]:
    """The lines of a training text, less blank ones and those with # in the first column."""
    return [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
