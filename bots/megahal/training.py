"""Makes a brain from users' files: text, keyword lists, classic brains and brains of our own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from bots.engine import Progress, stage
from bots.errors import UserError
from bots.megahal.brain import Brain, damaged, not_a_brain, open_brain, save_brain
from bots.megahal.classic import read_classic
from bots.megahal.lesson import LINES_AT_ONCE, Lesson
from bots.megahal.lists import KINDS, Lists, parse_list
from bots.megahal.options import CLASSIC_MAGIC, MAGIC, MAX_ORDER, ORDER, utterances
from bots.megahal.words import sentences_of

Decode = Callable[[bytes, str], str]
"""Takes a text file's content and name."""

PARAGRAPH_CHARS = 240
"""A longer line is learned a sentence at a time, or replies would run on as long as it does."""
WRAP_WIDTHS = range(50, 121)
FULL_LINE = 0.75
"""The share of the width that a line fills if it was wrapped, and not ended."""
_MARKED_UP = (".json", ".jsonl", ".ndjson", ".htm", ".html", ".xml")
_READING_SHARE = 0.6


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """As its owner knows it. The ending tells a keyword list from text."""

    def begins_with(self, magic: bytes) -> bool:
        if self.path.is_fifo():
            return False  # To look would use up its first lines.
        with self.path.open("rb") as file:
            return file.read(len(magic)) == magic


def train(
    sources: Sequence[Source],
    decode: Decode,
    progress: Progress = lambda share, doing: None,
    order: int | None = None,
) -> Brain:
    """Without an order, it is that of the lowest brain among the sources, or else the paper's."""
    lesson = Lesson(order or MAX_ORDER)
    lists: Lists = {}
    has_counts = False
    share = _READING_SHARE / max(len(sources), 1)
    for number, source in enumerate(sources):
        reading = stage(progress, number * share, (number + 1) * share)
        reading(0, f"Reading {source.name}")
        suffix = PurePath(source.name).suffix.lower()
        if _add_counts(lesson, source, suffix):
            has_counts = True
            if order and lesson.order < order:
                raise UserError(
                    f"{source.name}: this brain has order {lesson.order}, "
                    f"which cannot be raised to {order}. Train a new brain from text."
                )
            continue
        if suffix in _MARKED_UP:
            raise UserError(f"{source.name}: it would learn the markup too. Save it as plain text.")
        text = decode(source.path.read_bytes(), source.name)
        if kind := next((kind for kind in KINDS if suffix == f".{kind}"), None):
            lists.setdefault(kind, []).extend(parse_list(kind, text, source.name))
        elif lines := utterances(text if suffix == ".trn" else _unwrapped(text)):
            lesson.add_lines(_to_learn(lines, reading, source.name))
        else:
            raise UserError(f"{source.name}: there is no text to learn. Write an utterance a line.")
    if not has_counts:
        lesson.order = order or ORDER
    lesson.lists.update(lists)
    progress(_READING_SHARE, "Counting")
    return lesson.brain()


def extend_brain(
    path: Path, files: Sequence[Path], decode: Decode, progress: Progress, order: int | None
) -> tuple[Brain, int]:
    """Adds what the files teach to the brain at `path`. Returns it, and how many lines are new."""
    # An empty file is what mktemp leaves. Anything else must be a brain to be replaced.
    old = [path] if path.exists() and path.stat().st_size else []
    known = open_brain(path).lines if old else 0
    brain = train([Source(file, str(file)) for file in (*old, *files)], decode, progress, order)
    save_brain(brain, path)
    return brain, brain.lines - known


def open_any_brain(path: Path, decode: Decode) -> Brain:
    """One of ours, or a classic one."""
    source = Source(path, str(path))
    return train([source], decode) if source.begins_with(CLASSIC_MAGIC) else open_brain(path)


def _add_counts(lesson: Lesson, source: Source, suffix: str) -> bool:
    """False if the file is not meant to be a brain."""
    if source.begins_with(MAGIC):
        try:
            lesson.add_brain(open_brain(source.path, source.name))
        except ValueError as error:
            raise damaged(source.name) from error
    elif suffix == ".brain" and not source.begins_with(CLASSIC_MAGIC):
        raise not_a_brain(source.name)
    elif suffix == ".brn" or source.begins_with(CLASSIC_MAGIC):
        lesson.add_counts(*read_classic(source.path.read_bytes(), source.name))
    else:
        return False
    return True


def _unwrapped(text: str) -> str:
    """Prose that was wrapped to a width, as in many books, with a paragraph a line."""
    lines = [line.rstrip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    if width not in WRAP_WIDTHS:
        return text
    # Chat has lines of any length, verse starts them with capitals, and a list has no sentence
    # that ends in mid-line.
    is_full = [len(line) >= FULL_LINE * width and not line.startswith("#") for line in lines]
    running_on = sum(
        full and line[-1] not in ".!?" and following.lstrip()[:1].islower()
        for full, line, following in zip(is_full, lines, lines[1:], strict=False)
    )
    if running_on < max(3, len(lengths) / 3) or text.count(". ") < running_on / 10:
        return text
    ends = (" " if full else "\n" for full in is_full)
    return "".join(line.lstrip() + end for line, end in zip(lines, ends, strict=True))


def _to_learn(lines: list[str], progress: Progress, name: str) -> Iterator[str]:
    for start in range(0, len(lines), LINES_AT_ONCE):
        progress(start / len(lines), f"Reading {name}")
        for line in lines[start : start + LINES_AT_ONCE]:
            yield from sentences_of(line) if len(line) > PARAGRAPH_CHARS else (line,)
