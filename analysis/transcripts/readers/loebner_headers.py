"""The lines that open a round in a Loebner key log. Their wording differs from year to year."""

import re
from dataclasses import dataclass, replace

from analysis.transcripts.records import PartnerKind

HEADER = re.compile(
    r"Loebner Prize|^\W*(these )?transcripts? (of judge|are in)|^\W*(re)?start(ing)? (sub)?round"
    r"|^\W*(left|right) *=",
    re.IGNORECASE,
)
EDITION = re.compile(r"Loebner Prize\D{0,20}(\d{4})", re.IGNORECASE)
SEATING = re.compile(r"transcripts? of judge(.*?) program(.*?)(?: round(.*))?$", re.IGNORECASE)
OPENING = re.compile(r"start(?:ing)? (sub)?round\b[ #:=]*(\d*)", re.IGNORECASE)
SIDE = re.compile(r"\b(left|right) *(?:[=:]| is )(.*?)(?=\b(?:left|right) *(?:[=:]|is )|$)", re.I)
HUMAN = re.compile(r"(human|confederate)(?![a-z])", re.IGNORECASE)
PROGRAM = re.compile(r"(program|computer|machine|entry|bot)(?![a-z])", re.IGNORECASE)
MAX_LINE_CHARS = 300


@dataclass(frozen=True)
class Header:
    edition: str = ""
    round: str = ""
    judge: str = ""
    program: str = ""
    left: PartnerKind | None = None
    right: PartnerKind | None = None
    opens_round: bool = False

    def restarts(self, previous: "Header") -> bool:
        """Whether this only repeats the header of the sitting that is under way."""
        return self == previous and not self.opens_round


def is_header(line: str) -> bool:
    return HEADER.search(line[:MAX_LINE_CHARS]) is not None


def read_header(lines: list[str], previous: Header) -> Header:
    # Sides are drawn afresh for each sitting, so they never carry over.
    header = replace(previous, left=None, right=None, opens_round=False)
    for line in (line[:MAX_LINE_CHARS].strip() for line in lines):
        if edition := EDITION.search(line):
            header = replace(header, edition=edition[1])
        if seating := SEATING.search(line):
            judge, program, number = (part.strip() for part in seating.groups(""))
            header = Header(header.edition, number, judge, program)
        if opening := OPENING.search(line):
            is_subround, number = opening.groups()
            if not is_subround:
                header = Header(header.edition, number)
            elif not (header.left or header.right):
                header = replace(header, program="")
            header = replace(header, opens_round=True)
        header = _with_sides(header, line)
    return header


def _with_sides(header: Header, line: str) -> Header:
    names = {side.lower(): name.strip(" \t,;*") for side, name in SIDE.findall(line)}
    has_human = any(map(HUMAN.match, names.values()))
    for side, name in names.items():
        kind: PartnerKind | None = None
        if HUMAN.match(name):
            kind = "human"
        elif name and (has_human or PROGRAM.match(name) or name == header.program):
            kind = "program"
            if not PROGRAM.fullmatch(name):
                header = replace(header, program=re.sub(r"^Program \((.*)\)$", r"\1", name))
        header = replace(header, left=kind) if side == "left" else replace(header, right=kind)
    return header
