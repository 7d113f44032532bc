"""The Loebner line format of 2002: `JUDGE01[12:00:00] text` and `PROGRAM[12:00:05] text`."""

import re

from analysis.transcripts.readers.source import Source
from analysis.transcripts.readers.turns import Turn, record_of
from analysis.transcripts.records import Record

FORMAT = "Loebner line log"

TURN = re.compile(r"\s*(JUDGE ?(\d*)|PROGRAM) ?\[ ?(\d\d?:\d\d:\d\d) ?\]:?(.*)", re.IGNORECASE)
TIMED = re.compile(r"\s*\w[\w ]*\[\d+:\d+:")
NEW_JUDGE = re.compile(r"\s*\*{2,} ?JUDGE ?(\d*) ?\*{2,}\s*", re.IGNORECASE)
BROKEN_TURN = re.compile(r"(JUDGE\d*|PROGRAM)\[|\*\*\*JUDGE")
HEADER = re.compile(r"\(c\) ?\d{4}|©|start at", re.IGNORECASE)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def recognises(source: Source) -> bool:
    """Not if others speak too: that is a plain dialogue with times."""
    lines = source.head.split("\n")
    if any(map(NEW_JUDGE.fullmatch, lines)):
        return True
    turns = [turn for line in lines if (turn := TURN.match(line))]
    timed = sum(bool(TIMED.match(line)) for line in lines)
    both_speak = {turn[2] is None for turn in turns} == {True, False}
    return both_speak and len(turns) * 4 > timed * 3


def read(source: Source) -> list[Record]:
    header: list[str] = []
    sittings: list[tuple[str, list[Turn]]] = []
    in_header = True
    for number, line in enumerate(_whole_lines(source), 1):
        if marker := NEW_JUDGE.fullmatch(line):
            _seat(sittings, marker[1], afresh=True)
        elif turn := TURN.match(line):
            _seat(sittings, turn[2] or "", afresh=False)
            name = "Program" if turn[2] is None else "Judge"
            sittings[-1][1].append(Turn(name, turn[4].strip(), turn[3]))
            in_header = False
        elif BROKEN_TURN.match(line):
            raise source.error(number, "the time should read [HH:MM:SS]. Mend or delete the line.")
        elif in_header or HEADER.match(line):
            header += filter(None, [line.strip()])
            in_header = True
        elif line.strip() and sittings[-1][1]:
            wrapped = sittings[-1][1][-1]
            wrapped.text = f"{wrapped.text} {line.strip()}".lstrip()

    year = YEAR.search(" ".join(header))
    records = []
    for judge, turns in sittings:
        if turns:
            record = record_of(source, turns, "program")
            record.judge = f"Judge {int(judge[:9])}" if judge else ""
            record.program = header[1] if len(header) >= 3 else ""
            record.edition = year[0] if year else ""
            records.append(record)
    return records


def _seat(sittings: list[tuple[str, list[Turn]]], judge: str, afresh: bool) -> None:
    if sittings and not sittings[-1][0] and all(turn.name != "Judge" for turn in sittings[-1][1]):
        # The program's greeting belongs to the judge who then sits down.
        sittings[-1] = (judge, sittings[-1][1])
    elif not sittings or afresh or (judge and judge.lstrip("0") != sittings[-1][0].lstrip("0")):
        sittings.append((judge, []))


def _whole_lines(source: Source) -> list[str]:
    *lines, last = source.lines
    if not last.strip() or NEW_JUDGE.fullmatch(last):
        return source.lines
    begins_a_turn = any(word.startswith(last[:5]) for word in ("JUDGE", "PROGRAM", "***JUDGE"))
    if begins_a_turn and not TURN.match(last):
        source.note_cut_off(len(source.lines))
        return lines
    source.note(f"Line {len(source.lines)} has no line ending, so the file may be cut off there.")
    return source.lines
