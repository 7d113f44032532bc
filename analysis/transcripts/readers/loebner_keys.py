"""Loebner Prize key logs of 2007, 2009, 2012 and 2013: a key a line, under headers."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from analysis.transcripts.readers.keynames import LONG_NAMES, key_named
from analysis.transcripts.readers.loebner_headers import Header, is_header, read_header
from analysis.transcripts.readers.source import Casting, Source, quoted
from analysis.transcripts.records import (
    JUDGE,
    NEWLINE,
    PARTNER,
    Keys,
    Pane,
    PartnerKind,
    Record,
    Side,
    as_kind,
)
from analysis.transcripts.utterances import after_erasing

FORMAT = "Loebner key log"

# From 2012 a line has one time. Before, it has two, and the first is when the judge saw the key.
TIMED_LINE = re.compile(
    r"\s*[Jj](\d*)\s+(\d{1,18})\s+(?:\S+\s+(?=(?i:local|remote)\s))?(.*)", re.ASCII
)
STROKE = re.compile(r"(?:(\S.{0,80}?)[ \t]+)??(left|right)(?:[ \t]+(\S*)[ \t]*)?$", re.IGNORECASE)
BEGINS_LIKE_A_KEY = re.compile(r"\s*J(\d+\b|\s+\d|\s*$)")
JUDGE_NAMES = {"judge", "local"}
HUMAN_NAMES = {"human", "confederate"}
NOT_PROGRAM_NAMES = {"", "remote", "other", *JUDGE_NAMES, *HUMAN_NAMES}
OTHER_SIDE: dict[Side, Side] = {"left": "right", "right": "left"}
OTHER_KIND: dict[PartnerKind, PartnerKind] = {"human": "program", "program": "human"}

# A shorter step back in time is two writers racing. A longer one is a clock that was reset.
CLOCK_RESET_MS = 10_000
YEAR_1990_MS, YEAR_2100_MS = 631_152_000_000, 4_102_444_800_000


class Stroke(NamedTuple):
    """What follows the time. `key` is None for one that types nothing."""

    typist: str
    name: str
    side: Side
    key_name: str
    key: str | None


@dataclass
class Column:
    times: list[int] = field(default_factory=list)
    typists: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    def end_open_lines(self) -> None:
        for typist, key in dict(zip(self.typists, self.text, strict=True)).items():
            if key != NEWLINE:
                self.times.append(self.times[-1])
                self.typists.append(typist)
                self.text.append(NEWLINE)


@dataclass
class Sitting:
    header: Header
    judge: str
    started: int
    latest: int = 0
    shift: int = 0
    sides: dict[Side, Column] = field(default_factory=lambda: {"left": Column(), "right": Column()})

    def strike(self, time: int, typist: str, name: str, side: Side, key: str) -> None:
        time += self.shift - self.started
        if time > self.latest:
            self.latest = time
        elif time < self.latest - CLOCK_RESET_MS:
            self.shift += self.latest - time
        column = self.sides[side]
        column.times.append(self.latest)
        column.typists.append(typist)
        column.text.append(key)
        column.names.add(name)


def _stroke(text: str) -> Stroke | None:
    if not (match := STROKE.match(text)):
        return None
    name, side, key_name = match.groups("")
    key = key_named(key_name)
    if key is None and not key_name.isalnum() and not key_name.isidentifier():
        return None
    typist = JUDGE if name.lower() in JUDGE_NAMES else PARTNER
    return Stroke(typist, name, "left" if side.lower() == "left" else "right", key_name, key)


def _stroke_on(line: str) -> Stroke | None:
    return _stroke(match[3]) if (match := TIMED_LINE.match(line)) else None


def recognises(source: Source) -> bool:
    lines = source.head.split("\n")
    only_a_header = len(lines) < 10 and all(is_header(line) for line in lines[:-1] if line.strip())
    return any(map(_stroke_on, lines)) or (only_a_header and is_header(lines[0]))


def read(source: Source) -> list[Record]:
    sittings = _read_sittings(source)
    if not sittings:
        source.note("The file has a header, but nobody typed anything.")
    return [
        _record(source, sitting, f"Transcript {number}, " if len(sittings) > 1 else "")
        for number, sitting in enumerate(sittings, 1)
    ]


def _read_sittings(source: Source) -> list[Sitting]:
    sittings: list[Sitting] = []
    seated: dict[str, Sitting] = {}
    header = Header()
    between: list[tuple[int, str]] = []
    ignored: Counter[str] = Counter()
    # A log has few distinct strokes, so each is worked out once.
    stroke_of = cache(_stroke)
    for number, line in enumerate(_whole_lines(source), 1):
        match = TIMED_LINE.match(line)
        if not match or not (stroke := stroke_of(match[3])):
            if line.strip():
                between.append((number, line))
            continue
        if between:
            if following := _header_among(source, between, header, is_first=not sittings):
                if following.restarts(header):
                    source.note(f"The judge's program was restarted at line {between[0][0]}.")
                    for sitting in seated.values():
                        for column in sitting.sides.values():
                            column.end_open_lines()
                else:
                    header, seated = following, {}
            between = []
        typist, name, side, key_name, key = stroke
        if key is None:
            ignored[key_name] += 1
            continue
        judge, time = match[1], _milliseconds(match[2])
        if judge not in seated:
            seated[judge] = Sitting(header, judge or header.judge, time)
            sittings.append(seated[judge])
        seated[judge].strike(time, typist, name, side, key)
    _header_among(source, between, header, is_first=not sittings)
    if ignored:
        names = ", ".join(f"{name[:20]} ({count})" for name, count in ignored.most_common(8))
        source.note(f"Keys that type no known character were left out: {names}.")
    return sittings


def _whole_lines(source: Source) -> list[str]:
    *lines, last = source.lines
    name = stroke.key_name if (stroke := _stroke_on(last)) else ""
    # A final "s" may be all that is left of "space".
    is_whole = name.lower() in LONG_NAMES or (
        len(name) == 1 and not any(long.startswith(name.lower()) for long in LONG_NAMES)
    )
    if BEGINS_LIKE_A_KEY.match(last) and not is_whole:
        source.note_cut_off(len(source.lines))
        return lines
    return source.lines


def _header_among(
    source: Source, lines: list[tuple[int, str]], previous: Header, is_first: bool
) -> Header | None:
    """Read a run of lines that are not keys. A header may have any wording around it."""
    headed = [number for number, line in lines if is_header(line)]
    for number, line in lines:
        if BEGINS_LIKE_A_KEY.match(line):
            if not {number, number + 1} & set(headed):
                raise _unreadable(source, number, line)
            source.note(f"Line {number} is cut off by a restart, and was left out.")
        elif not (headed or is_first or line.lstrip().startswith(("#", "*", "```"))):
            raise _unreadable(source, number, line)
    return read_header([line for _, line in lines], previous) if headed else None


def _unreadable(source: Source, number: int, line: str) -> Exception:
    return source.error(
        number,
        f"{quoted(line)} is neither a header nor a key, which needs a judge, a time, a typist, "
        "left or right, and the key's name. Mend or delete the line.",
    )


def _milliseconds(digits: str) -> int:
    """Eleven digits of seconds, then microseconds padded to seven. Shorter times are in ms."""
    time = int(digits)
    return time if len(digits) < 15 else time // 10**7 * 1000 + time % 10**7 // 1000


def _record(source: Source, sitting: Sitting, label: str) -> Record:
    header = sitting.header
    kinds = _partner_kinds(source, sitting, label)
    names = sorted(name for column in sitting.sides.values() for name in column.names)
    named = [name for name in names if name.lower() not in NOT_PROGRAM_NAMES]
    started = sitting.started if YEAR_1990_MS < sitting.started < YEAR_2100_MS else None
    year = datetime.fromtimestamp(started / 1000, UTC).year if started else ""
    return Record(
        panes=[
            Pane(
                side, kinds[side], keys=Keys(keys.times, "".join(keys.typists), "".join(keys.text))
            )
            for side, keys in sitting.sides.items()
            if keys.text
        ],
        edition=header.edition or str(year),
        round=header.round,
        judge=f"Judge {sitting.judge}" if sitting.judge else "",
        program=header.program or next(iter(named), ""),
        started=started,
    )


def _partner_kinds(source: Source, sitting: Sitting, label: str) -> dict[Side, PartnerKind | None]:
    """Never from a program's name on a key: in 2012 the confederate's keys carry it too."""
    kinds: dict[Side, PartnerKind | None] = {
        "left": sitting.header.left,
        "right": sitting.header.right,
    }
    for side, column in sitting.sides.items():
        if HUMAN_NAMES & {name.lower() for name in column.names}:
            if kinds[side] == "program":
                source.note(f"The header puts the program on the {side}, but a human typed there.")
                kinds[OTHER_SIDE[side]] = None
            kinds[side] = "human"
    chosen = {side: source.chosen_role(label + side) or source.chosen_role(side) for side in kinds}
    if any(chosen.values()):
        kinds = {side: as_kind(role) for side, role in chosen.items()}
    for side, other in OTHER_SIDE.items():
        if kinds[side] is None and (known := kinds[other]):
            kinds[side] = OTHER_KIND[known]
    for side, column in sitting.sides.items():
        if column.text:
            keys = zip(column.typists[:2000], column.text, strict=False)
            sample = after_erasing("".join(key for typist, key in keys if typist == PARTNER))
            source.cast[label + side] = Casting(
                label + side, kinds[side] or "partner", sample, not kinds[side], can_judge=False
            )
    return kinds
