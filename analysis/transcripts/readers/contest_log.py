"""A contest's log of every edit, as its organiser downloads it. See docs/exports.md."""

from typing import Annotated

from msgspec import Meta, Struct

from analysis.transcripts.live_keys import TimedEdit, keys_of, record_of_round
from analysis.transcripts.readers.json_lines import decoded_lines, first_object, require_version
from analysis.transcripts.readers.source import Source
from analysis.transcripts.records import (
    Milliseconds,
    PaneRecord,
    PartnerKind,
    Record,
    Side,
    Speaker,
)

FORMAT = "Parlour contest log"
VERSION = 1

Count = Annotated[int, Meta(ge=0, lt=2**31)]


class ConversationEntry(Struct, tag="conversation"):
    conversation: str
    round: int
    side: Side
    judge: str
    partner: str
    kind: PartnerKind
    simulated: bool = False
    whole_messages: bool = False


class EditEntry(Struct, tag="edit", gc=False):
    conversation: str
    author: Speaker
    typed_ms: Milliseconds
    at: Count = 0
    deleted: Count = 0
    text: str = ""
    late: bool = False
    composing: bool = False


class EndLineEntry(EditEntry, tag="end_line"):
    pass


def recognises(source: Source) -> bool:
    return first_object(source).get("format") == "parlour-log"


def read(source: Source) -> list[Record]:
    require_version(source, VERSION)
    sittings: dict[tuple[int, str], list[ConversationEntry]] = {}
    edits: dict[str, list[TimedEdit]] = {}
    for number, entry in decoded_lines(
        source, ConversationEntry | EditEntry | EndLineEntry, skip=1
    ):
        if isinstance(entry, ConversationEntry):
            sittings.setdefault((entry.round, entry.judge), []).append(entry)
            edits[entry.conversation] = []
            if len(sittings[entry.round, entry.judge]) > 2:
                raise source.error(number, "a judge has a third conversation in one round.")
        elif entry.conversation not in edits:
            raise source.error(number, "this edit comes before the line of its conversation.")
        elif not entry.late:
            edit = (
                entry.typed_ms,
                entry.at,
                entry.deleted,
                entry.text,
                isinstance(entry, EndLineEntry),
            )
            edits[entry.conversation].append(
                TimedEdit(entry.author == "judge", *edit, entry.composing)
            )
    contest = str(first_object(source).get("contest", ""))
    return [
        record_of_round(
            contest,
            round_,
            judge,
            [
                PaneRecord(
                    x.side, x.kind, x.partner, keys_of(edits[x.conversation], x.whole_messages)
                )
                for x in panes
            ],
            simulated=any(x.simulated for x in panes),
        )
        for (round_, judge), panes in sittings.items()
    ]
