"""Saying what is wrong in a study's file, and on which line."""

import re
import tomllib
from bisect import bisect_left
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, get_args, get_type_hints

import msgspec

from judging.design.changes import cause_of
from judging.models.design import Design
from judging.models.questions import StudyQuestion

MOST_CHARS_SEARCHED = 100_000
# What may be open at the end of a line, in the middle of a long value.
CLOSINGS = [
    quotes + brackets
    for brackets in ("", "]", "}", "]}", "}]", "]}]")
    for quotes in ("", '"""', "'''")
]


def explain_mistake(error: msgspec.ValidationError, layout: type, text: str, name: str) -> str:
    cause, steps = cause_of(error), str(error).partition(" - at `$")[2].partition("`")[0]
    path = [key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", steps)]
    if unknown := re.match(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        path.append(unknown[1])
        known = re.findall(r"'(\w+)': \{", str(msgspec.json.schema(layout)))
        close = [key for key in get_close_matches(unknown[1], known, 1) if key != unknown[1]]
        cause = f"There is no setting called “{unknown[1]}” here." + "".join(
            f" Did you mean {key}?" for key in close
        )
    elif wrong := re.match(r"Invalid enum value '(.*)'", cause):
        allowed = get_args(get_type_hints(StudyQuestion if path[1:] else Design)[str(path[-1])])
        cause = f"“{path[-1]}” cannot be “{wrong[1]}”. It is one of {', '.join(allowed)}."
    elif error.__cause__ is None and path:
        cause = f"“{path[-1] if isinstance(path[-1], str) else path[-2]}” is wrong. {cause}"
    line = _line_of(path, text) if path else None
    return f"{name}, line {line}: {cause}" if line else f"{name}: {cause}"


def _line_of(path: list[Any], text: str) -> int | None:
    """tomllib keeps no places, so this finds the shortest part of the file that has the key."""
    lines = text.split("\n")

    def has_it(count: int) -> bool:
        for closing in CLOSINGS:
            with suppress(tomllib.TOMLDecodeError):
                value: Any = tomllib.loads("\n".join([*lines[:count], closing]))
                with suppress(LookupError):
                    for step in path:
                        value = value[step]
                    return True
                return False
        return False

    return (
        bisect_left(range(len(lines) + 1), True, key=has_it)
        if len(text) < MOST_CHARS_SEARCHED
        else None
    )
