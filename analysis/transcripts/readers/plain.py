"""`SPEAKER: text`, as people type it or paste it from a chat, a paper or a web page."""

import re
from collections import Counter
from typing import NamedTuple

from analysis.transcripts.readers.source import Source, quoted
from analysis.transcripts.readers.times import DATE
from analysis.transcripts.readers.turns import Turn, record_of, role_in_name
from analysis.transcripts.records import Record

FORMAT = "Plain dialogue"

TIME = (
    rf"(?:{DATE}(?:[,T]| at)? ?)?\d{{1,3}}:\d\d(?::\d\d)?(?:[.,]\d+)?Z?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
)
IN_NAME = r"[^\s:：,;!?\"“<>\[\]*=]"
EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# "Smith, John", or up to six words, which may be a handle or a telephone number.
NAME = (
    r"[^\W\d_]{2,30}, [^\W\d_]{1,30}\.?"
    rf"|[\w@+~{EMOJI}]{IN_NAME}{{0,30}}(?: {IN_NAME}{{1,30}}){{0,5}}?"
)
# Not the colon of an address, or of a time such as 10:30.
COLON = r"(?: {0,40}[:：](?!//)(?!(?<=\d:)\d\d)(?:\*\*)?|\t)"
TURN = re.compile(
    # A quoting mark, a bullet or a line number.
    rf"(?P<bullet>[>•-] |(?!{DATE})\d{{1,5}}[.)]?\s+)?"
    rf"(?:[\[(]?(?P<before>{TIME}(?:, {DATE})?)[\])]?\s*(?:[-–|]\s+)?)?"
    rf"(?:<(?P<nick>[^\s<>]{{1,30}})>\s|(?:\*\*|\[)?(?P<name>{NAME})(?:\*\*|\])?"
    rf"(?: ?[\[(](?P<after>{TIME})[\])]{COLON}?| (?P<bare>{TIME}){COLON}"
    rf"|{COLON}(?: ?\[(?P<last>{TIME})\])?))"
    r"(?P<text>.*)"
)
BREAK = re.compile(
    r"(?:[-=*_] ?){3,}|#+ (?P<title>.*)"
    r"|[-=*\[ ]{0,20}(?P<numbered>(?-i:(?=[A-Z]))"
    r"(?:conversation|dialog(?:ue)?|transcript|round) #?\d+)[-=*:\] ]*",
    re.IGNORECASE,
)
EXPORTED_DETAILS = re.compile(r"\((Edition|Round|Judged by|Played by|Official score|With) .*\)")
# A terminal's colours, and the direction marks with which chat apps begin lines.
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|^[\u200e\u200f]+")
NOT_SPEAKERS = {
    *("date", "time", "title", "subject", "topic", "source", "location", "place", "participants"),
    *("edition", "round", "score", "note", "notes", "nb", "ps", "p.s.", "example", "hint"),
}
SURE_SPEAKER = re.compile(r"(judge|program|human|confederate|partner)( ?\d+)?")
MAX_LINES_BEFORE_A_TURN = 40


class Entry(NamedTuple):
    number: int
    line: str
    turn: Turn | None


def recognises(source: Source) -> bool:
    lines = [line for line in source.head.split("\n") if line.strip()]
    turns = [_turn(_visible(line)) for line in lines]
    names = {turn.name.casefold() for turn in turns if turn}
    return any(turns[:MAX_LINES_BEFORE_A_TURN]) and (
        len(names) > 1 or any(map(role_in_name, names))
    )


def read(source: Source) -> list[Record]:
    sections = [(title, _without_lists(entries)) for title, entries in _sections(source)]
    counts = Counter(
        entry.turn.name.casefold() for _, entries in sections for entry in entries if entry.turn
    )
    records = []
    for title, entries in sections:
        entries = _take_cast_list(source, entries, counts)
        if turns := _join_wrapped(source, entries, _speakers(source, entries, counts)):
            records.append(record_of(source, turns))
            records[-1].title = title
    return records


def _sections(source: Source) -> list[tuple[str, list[Entry]]]:
    """Each dialogue's title and lines."""
    entries = [
        Entry(number, line, _turn(line))
        for number, line in enumerate(map(_visible, source.lines), 1)
        if line and not line.startswith("```")
    ]
    sections: list[tuple[str, list[Entry]]] = [("", [])]
    has_begun = False
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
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


def _visible(line: str) -> str:
    return INVISIBLE.sub("", line).replace("\xa0", " ").strip()


def _turn(line: str) -> Turn | None:
    match = TURN.match(line)
    if not match or (name := match["name"] or match["nick"]).casefold() in NOT_SPEAKERS:
        return None
    time = next(filter(None, match.group("before", "after", "bare", "last")), "")
    return Turn(name, match["text"].strip(), time)


def _without_lists(entries: list[Entry]) -> list[Entry]:
    """Where speakers' lines have no numbers or bullets, "1. Apples: red" is part of a reply."""
    matches = [TURN.match(entry.line) if entry.turn else None for entry in entries]
    first = next(filter(None, matches), None)
    if first is None or first["bullet"]:
        return entries
    unlisted = {match["name"] for match in matches if match and not match["bullet"]}
    return [
        entry._replace(turn=None) if match and match["name"] not in unlisted else entry
        for entry, match in zip(entries, matches, strict=True)
    ]


def _take_cast_list(source: Source, entries: list[Entry], counts: Counter[str]) -> list[Entry]:
    """Opening lines such as "Judge: Ann" say who is who, if Ann then speaks and Judge does not."""
    for position, entry in enumerate(entries):
        if turn := entry.turn:
            role = role_in_name(turn.name)
            if not (role and counts[turn.name.casefold()] == 1 and counts[turn.text.casefold()]):
                return [x for x in entries[:position] if not x.turn] + entries[position:]
            source.declare(turn.text, role)
    return entries


def _speakers(source: Source, entries: list[Entry], counts: Counter[str]) -> set[str]:
    """A wrapped line may hold a colon too, so a name that comes only once needs other grounds."""
    turns = [entry.turn for entry in entries if entry.turn]
    speakers = {
        key
        for turn in turns
        if source.chosen_role(key := turn.name.casefold())
        or (turn.time and (_looks_like_a_name(turn.name) or " " not in key))
        or (counts[key] > 1 and (_looks_like_a_name(turn.name) or role_in_name(key)))
        or (SURE_SPEAKER.fullmatch(key) and turn.name[0].isupper())
    }
    # Beside JUDGE and PROGRAM, "this:" is the end of a sentence, however often it comes.
    are_formal = len(speakers) > 1 and all(
        turn.name.isupper() or role_in_name(turn.name)
        for turn in turns
        if turn.name.casefold() in speakers
    )
    for turn in sorted(turns, key=lambda turn: _doubt(turn, is_first=turn is turns[0])):
        key = turn.name.casefold()
        is_handle = counts[key] > 1 and " " not in key and not key.isdecimal()
        if len(speakers) < 2 or (is_handle and not are_formal):
            speakers.add(key)
    return speakers


def _doubt(turn: Turn, is_first: bool) -> tuple[bool, bool, bool]:
    may_be_title = is_first and turn.name.count(" ") > 2
    return not _looks_like_a_name(turn.name), not role_in_name(turn.name), may_be_title


def _looks_like_a_name(name: str) -> bool:
    words = name.split()
    if words[0].isdecimal():
        return False
    return not (words[0][0].islower() or (words[-1][0].islower() and len(words[-1]) > 1))


def _join_wrapped(source: Source, entries: list[Entry], speakers: set[str]) -> list[Turn]:
    turns: list[tuple[Turn, list[str]]] = []
    skipped, doubtful = [], []
    for entry in entries:
        if entry.turn and entry.turn.name.casefold() in speakers:
            turns.append((entry.turn, [entry.turn.text]))
        elif turns:
            turns[-1][1].append(entry.line)
            if entry.turn and _looks_like_a_name(entry.turn.name):
                doubtful.append((entry.number, entry.turn))
        else:
            skipped.append(entry)
    if skipped:
        source.note(
            f"Text before the first speaker was left out, from line {skipped[0].number}: "
            f"{quoted(skipped[0].line)}."
        )
    for number, turn in doubtful:
        source.note(
            f"{quoted(turn.name)} comes only once, at line {number}, "
            "so it was read as part of the line above."
        )
    for turn, parts in turns:
        turn.text = " ".join(filter(None, parts))
    return [turn for turn, _ in turns]
