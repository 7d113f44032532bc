"""A language model on any OpenAI-compatible endpoint. The `openai` library loads only in `load`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bots.engine import Bot, Progress
from bots.llm.options import Options


def is_prepared(home: Path) -> bool:
    return True


def prepare(home: Path, progress: Progress) -> None:
    """The model is elsewhere."""


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> Bot:
    options = Options.of(settings)
    endpoint, model = options.resolve()
    from bots.llm.talk import LanguageModel

    return LanguageModel(endpoint, model, options)
