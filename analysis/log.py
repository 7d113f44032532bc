"""A contest's exact record: every edit, with its times. See docs/exports.md."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import repeat
from operator import attrgetter
from typing import Any

from msgspec import Struct, json

from contest.clock import unix_ms
from contest.entries.records import appearance_record
from contest.models import Appearance, Contest, Role
from contest.people import pseudonyms
from judging.keys import log
from judging.models import Author, Conversation, Round

FORMAT = "parlour-log"
VERSION = 1


class EditRecord(Struct, omit_defaults=True, gc=False):
    type: str
    conversation: str
    author: str
    seq: int
    at: int
    deleted: int
    text: str
    typed_ms: int
    sent_ms: int
    received_ms: int
    late: bool
    composing: bool = False


def log_lines(contest: Contest, *, with_names: bool = False) -> Iterator[bytes]:
    """A heading, then each conversation that has begun, followed by its edits in order of time."""
    encode = json.Encoder().encode_lines
    heading = {
        "type": "log",
        "format": FORMAT,
        "version": VERSION,
        "contest": contest.name,
        "round_seconds": contest.rules.round_seconds,
        "release_delay_ms": contest.rules.release_delay_ms,
    }
    yield encode([heading])
    for pk, conversation in _conversation_records(contest, with_names).items():
        edits: list[EditRecord] = []
        for (_, author), columns in log.read_columns([pk]).items():
            edits += _edit_records(conversation["conversation"], author, columns)
        edits.sort(key=attrgetter("typed_ms"))
        yield encode([conversation, *edits])


def _edit_records(key: str, author: int, columns: Mapping[str, list[Any]]) -> Iterator[EditRecord]:
    return map(
        EditRecord,
        ["end_line" if ends_line else "edit" for ends_line in columns["ends_line"]],
        repeat(key),
        repeat("judge" if author == Author.JUDGE else "partner"),
        *(columns[name] for name in EditRecord.__struct_fields__[3:]),
    )


def _conversation_records(contest: Contest, with_names: bool) -> dict[int, dict[str, Any]]:
    """By row id, in the order of play."""
    names = (
        {member.pk: str(member) for member in contest.participants.all()}
        if with_names
        else pseudonyms(contest)
    )
    appearances = defaultdict(list)
    for appearance in Appearance.objects.filter(entry__contest=contest, in_trial=False):
        appearances[appearance.conversation].append(appearance_record(appearance))
    begun = Round.objects.filter(contest=contest).exclude(started_at=None)
    rounds = begun.select_related("typing").prefetch_related("rules").in_bulk()
    rows = (
        Conversation.objects.filter(pairing__round__contest=contest)
        .order_by("pairing__round__number", "pairing", "side")
        .values_list(
            *("pk", "key", "side", "pairing__round", "pairing__judge"),
            *("partner", "partner__role", "partner__simulated"),
        )
    )
    records = {}
    for pk, key, side, round_id, judge_id, partner_id, role, simulated in rows:
        if (round_ := rounds.get(round_id)) is None:
            continue
        # Rounds from release 0.1.0 have none.
        typing = getattr(round_, "typing", None)
        records[pk] = {
            "type": "conversation",
            "conversation": key,
            "round": round_.number,
            "side": side,
            "judge": names[judge_id],
            "partner": names[partner_id],
            "kind": "program" if role == Role.PROGRAM else "human",
            "simulated": simulated,
            "whole_messages": round_.rules.whole_messages,
            "round_seconds": round_.rules.round_seconds,
            "release_delay_ms": round_.rules.release_delay_ms,
            "started_ms": round_.started_at and unix_ms(round_.started_at),
            "ended_ms": round_.closed_at and round_.ends_at and unix_ms(round_.ends_at),
            "appearances": appearances[key],
            "typist": typing.habits if typing and role == Role.PROGRAM else None,
        }
    return records
