"""Reading from the database what connected seats should have open."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F, Q, TextField
from django.db.models.functions import Cast

from bots.protocol import State
from bots.typist.habits import Habits
from contest.clock import unix_ms
from contest.models import Participant, Role
from judging.keys.log import Stream
from judging.kinds import states_of
from judging.lobby.steps import rounds_being_played
from judging.models import Author, Conversation, VoidCode
from judging.models.design import silence_limit


@dataclass(frozen=True, slots=True)
class Pane:
    """A conversation from one seat. It says nothing of who sits at the other end."""

    key: str
    side: str | None
    stream: Stream
    their_stream: Stream
    their_delay_ms: int
    whole_messages: bool
    started_ms: int
    ends_ms: int
    is_closed: bool
    is_erased: bool
    typist: Habits | None = None
    """For a program's seat alone, like the next: a hidden human may be a judge in another game."""
    answer_within_ms: int | None = None
    is_trial: bool = False
    """Only ever for the entry that is being tried."""


@dataclass
class Situation:
    token: str
    state: State
    panes: list[Pane]


def situations_of(participant_ids: Collection[int], also: Collection[str]) -> dict[int, Situation]:
    """With the running conversations, and any of their own finished ones that `also` names."""
    people = list(Participant.everyone.filter(pk__in=participant_ids).prefetch_related("contest"))
    states = states_of(people)
    rows = _conversations_of(participant_ids, also)
    # Read afterwards, so that a game which has only just begun is not taken for one they have left.
    playing = rounds_being_played(participant_ids)
    panes = defaultdict(list)
    for row in rows:
        for seat, author in ((row.judge, Author.JUDGE), (row.partner, Author.PARTNER)):
            has_left = playing.get(seat, row.round) != row.round
            panes[seat].append(_pane(row, author, has_left))
    return {one.pk: Situation(one.token, states[one.pk], panes[one.pk]) for one in people}


def _conversations_of(people: Collection[int], also: Collection[str]) -> list[Any]:
    """As named rows, because a busy contest has a thousand and models are slow to build."""
    columns: dict[str, F | Cast] = {
        "judge": F("pairing__judge"),
        "void_code": F("pairing__void_code"),
        "round": F("pairing__round"),
        "trial": F("pairing__round__trial"),
        "started_at": F("pairing__round__started_at"),
        "ends_at": F("pairing__round__ends_at"),
        "closed_at": F("pairing__round__closed_at"),
        "delay_ms": F("pairing__round__rules__release_delay_ms"),
        "partners_role": F("partner__role"),
        "habits": Cast("pairing__round__typing__habits", TextField()),
        "silence_seconds": F("pairing__round__contest__open_study__document__silence_seconds"),
        "whole_messages": F("pairing__round__rules__whole_messages"),
    }
    conversations = Conversation.objects.filter(
        Q(pairing__round__watched_at__isnull=False) | Q(key__in=also),
        Q(pairing__judge__in=people) | Q(partner__in=people),
        pairing__round__started_at__isnull=False,
    ).order_by("pairing__round__number", "side")
    own = ("pk", "key", "side", "partner")
    return list(conversations.annotate(**columns).values_list(*own, *columns, named=True))


def _pane(row: Any, author: Author, has_left: bool) -> Pane:
    is_judge = author == Author.JUDGE
    other = Author.PARTNER if is_judge else Author.JUDGE
    is_program = not is_judge and row.partners_role == Role.PROGRAM
    limit = row.silence_seconds and silence_limit(row.silence_seconds, row.whole_messages)
    return Pane(
        key=row.key,
        side=row.side if is_judge else None,
        stream=(row.pk, author.value),
        their_stream=(row.pk, other.value),
        their_delay_ms=row.delay_ms if is_judge else 0,
        whole_messages=row.whole_messages,
        started_ms=unix_ms(row.started_at),
        ends_ms=unix_ms(row.ends_at),
        is_closed=bool(row.closed_at or row.void_code or has_left),
        is_erased=row.void_code in (VoidCode.ERASING, VoidCode.ERASED),
        typist=_habits_in(row.habits) if is_program and row.habits else None,
        answer_within_ms=1000 * limit if is_program and limit else None,
        is_trial=not is_judge and row.trial is not None,
    )


@lru_cache(maxsize=1024)
def _habits_in(document: str) -> Habits:
    """Kept, since each change in a hall has every running game read again."""
    return Habits(**json.loads(document))
