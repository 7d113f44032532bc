from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    """How much a simulated installation holds, and how large the commands' files are."""

    scale: int
    judges: int
    """Also the programs and the confederates. Every judge meets every program."""
    games: int
    """In the open study."""
    contests: int
    dialogues: int
    """Imported."""
    tagged: int
    """Of the imported dialogues, how many the studies of lines hold."""
    annotators: int = 5
    lines: int = 12
    """In each conversation of the contest."""


USUAL = Size(scale=1, judges=10, games=100, contests=10, dialogues=100, tagged=50)
TEN_TIMES = Size(scale=10, judges=32, games=1000, contests=100, dialogues=1000, tagged=500)
