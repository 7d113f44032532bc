"""The closing questions, written one on a line: `Your age? | Under 30 | 30 or over`."""

from typing import NamedTuple

MAX_QUESTIONS = 20


class Question(NamedTuple):
    text: str
    options: list[str]
    """Empty for a question that is answered in the person's own words."""


def parse_questions(source: str) -> list[Question]:
    lines = (
        [part.strip() for part in line.split("|") if part.strip()] for line in source.split("\n")
    )
    return [Question(parts[0], parts[1:]) for parts in lines if parts]
