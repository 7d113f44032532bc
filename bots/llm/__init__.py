"""A language model on any OpenAI-compatible endpoint. The `openai` library loads only in `load`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bots.engine import Bot
from bots.llm.options import Options

LASTING = "Waiting will not mend this."
"""Ends the message of a failure that every later request would meet too."""


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> Bot:
    options = Options.of(settings)
    endpoint, model = options.resolve()
    from bots.llm.talk import LanguageModel

    return LanguageModel(endpoint, model, options)
