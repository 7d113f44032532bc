"""Numbers and lists inside sentences."""

from collections.abc import Sequence

from analysis.rounding import rounded

MOST_NAMES = 8


def percent(share: float) -> str:
    """Only none is 0% and only all is 100%."""
    whole = rounded(share * 100, 0)
    if whole in (0, 100) and 0 < share < 1:
        return "over 99%" if whole else "under 1%"
    return f"{whole}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
