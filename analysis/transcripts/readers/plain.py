"""`SPEAKER: text`, as people type it or paste it from a chat, a paper or a web page."""

import re
from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from analysis.transcripts.readers.plain_lines import Entry, entry_of
from analysis.transcripts.readers.source import Source, quoted
from analysis.transcripts.readers.turns import Turn, record_of, role_in_name
from analysis.transcripts.records import Record

FORMAT = "Plain dialogue"

BREAK = re.compile(
    r"(?:[-=*_] ?){3,}|#+ (?P<title>.*)"
    r"|[-=*\[ ]{0,20}(?P<numbered>(?-i:(?=[A-Z]))"
    r"(?:conversation|dialog(?:ue)?|transcript|round) #?\d+)[-=*:\] ]*",
    re.IGNORECASE,
)
EXPORTED_DETAILS = re.compile(r"\((Edition|Round|Judged by|Played by|Official score|With) .*\)")
SURE_SPEAKER = re.compile(r"(judge|program|human|confederate|partner)( ?\d+)?")
MAX_LINES_BEFORE_A_TURN = 40


def recognises(source: Source) -> bool:
    turns = [entry.turn for entry in _entries(source.head.split("\n"))]
    names = {turn.speaker for turn in turns if turn}
    return any(turns[:MAX_LINES_BEFORE_A_TURN]) and (
        len(names) > 1 or any(map(role_in_name, names))
    )


def read(source: Source) -> list[Record]:
    sections = [(title, _without_lists(entries)) for title, entries in _sections(source)]
    counts = Counter(
        entry.turn.speaker for _, entries in sections for entry in entries if entry.turn
    )
    records = []
    for title, entries in sections:
        entries = _take_cast_list(source, entries, counts)
        if turns := _join_wrapped(source, entries, _speakers(source, entries, counts)):
            records.append(record_of(source, turns))
            records[-1].title = title
    return records


def _entries(lines: list[str]) -> list[Entry]:
    entries = (entry_of(number, line) for number, line in enumerate(lines, 1))
    return [entry for entry in entries if entry.line and not entry.line.startswith("```")]


def _sections(source: Source) -> list[tuple[str, list[Entry]]]:
    """Each dialogue's title and lines."""
    entries = _entries(source.lines)
    sections: list[tuple[str, list[Entry]]] = [("", [])]
    has_begun = False
    for entry, following in zip_longest(entries, entries[1:]):
        title, lines = sections[-1]
        heading = BREAK.fullmatch(entry.line)
        # Programs put headings in their replies. One that titles a dialogue has others like it,
        # or a speaker next.
        in_reply = has_begun and not title and not (following and following.turn)
        if heading and not (heading["title"] and in_reply):
            sections.append(
                (heading["title"] or heading["numbered"] or ("" if lines else title), [])
            )
        elif lines or not EXPORTED_DETAILS.fullmatch(entry.line):
            lines.append(entry)
            has_begun = has_begun or entry.turn is not None
    return sections


def _without_lists(entries: list[Entry]) -> list[Entry]:
    """Where speakers' lines have no numbers or bullets, "1. Apples: red" is part of a reply."""
    if next((entry.has_bullet for entry in entries if entry.turn), False):
        return entries
    unlisted = {entry.turn.name for entry in entries if entry.turn and not entry.has_bullet}
    return [
        entry if entry.turn and entry.turn.name in unlisted else entry._replace(turn=None)
        for entry in entries
    ]


def _take_cast_list(source: Source, entries: list[Entry], counts: Counter[str]) -> list[Entry]:
    """Opening lines such as "Judge: Ann" say who is who, if Ann then speaks and Judge does not."""
    for position, entry in enumerate(entries):
        if turn := entry.turn:
            role = role_in_name(turn.name)
            if not (role and counts[turn.speaker] == 1 and counts[turn.text.casefold()]):
                return [x for x in entries[:position] if not x.turn] + entries[position:]
            source.declare(turn.text, role)
    return entries


def _speakers(source: Source, entries: list[Entry], counts: Counter[str]) -> set[str]:
    """Which names are speakers'. A wrapped line may hold a colon too."""
    turns = [entry.turn for entry in entries if entry.turn]
    speakers = {turn.speaker for turn in turns if _is_sure(source, turn, counts[turn.speaker])}
    # Beside JUDGE and PROGRAM, "this:" is the end of a sentence, however often it comes.
    names = {turn.name for turn in turns if turn.speaker in speakers}
    are_formal = len(speakers) > 1 and all(name.isupper() or role_in_name(name) for name in names)
    for turn in sorted(turns, key=lambda turn: _doubts(turn, turns[0])):
        is_handle = counts[turn.speaker] > 1 and " " not in turn.name and not turn.name.isdecimal()
        # It takes two to talk, so the least doubtful make up the number.
        if len(speakers) < 2 or (is_handle and not are_formal):
            speakers.add(turn.speaker)
    return speakers


def _is_sure(source: Source, turn: Turn, count: int) -> bool:
    if source.chosen_role(turn.name):
        return True
    if turn.name[0].isupper() and SURE_SPEAKER.fullmatch(turn.speaker):
        return True
    if _looks_like_a_name(turn.name):
        return bool(turn.time) or count > 1
    return bool(turn.time and " " not in turn.name) or bool(count > 1 and role_in_name(turn.name))


def _doubts(turn: Turn, first: Turn) -> list[bool]:
    """The reasons against its name being a speaker's, weightiest first."""
    may_be_title = turn is first and turn.name.count(" ") > 2
    return [not _looks_like_a_name(turn.name), not role_in_name(turn.name), may_be_title]


def _looks_like_a_name(name: str) -> bool:
    words = name.split()
    if words[0].isdecimal():
        return False
    return not (words[0][0].islower() or (words[-1][0].islower() and len(words[-1]) > 1))


def _join_wrapped(source: Source, entries: list[Entry], speakers: set[str]) -> list[Turn]:
    turns: list[tuple[Turn, list[str]]] = []
    for number, line, turn, _ in entries:
        if turn and turn.speaker in speakers:
            turns.append((turn, [turn.text]))
        elif turns:
            turns[-1][1].append(line)
            if turn and _looks_like_a_name(turn.name):
                source.note(
                    f"{quoted(turn.name)} comes only once, at line {number}, "
                    "so it was read as part of the line above."
                )
        elif number == entries[0].number:
            source.note(
                f"Text before the first speaker was left out, from line {number}: {quoted(line)}."
            )
    return [replace(turn, text=" ".join(filter(None, parts))) for turn, parts in turns]
