"""The demo's simulated confederate: a short script, with an invented life for each conversation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bots.stand_in.talk import StandInTalk


class StandIn:
    def talk(self, seed: int) -> StandInTalk:
        return StandInTalk(seed)


def load(home: Path, folder: Path, settings: Mapping[str, Any]) -> StandIn:
    return StandIn()
