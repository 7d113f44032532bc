"""Reading from the database what connected seats should have open."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Q

from bots.protocol import State
from contest.models import Participant
from judging.clock import unix_ms
from judging.log import Stream
from judging.models import ERASED, Author, Conversation, Member
from judging.steps import states_of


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


@dataclass
class Situation:
    token: str
    state: State
    panes: list[Pane] = field(default_factory=list)


def situations_of(participant_ids: Collection[int], also: Collection[str]) -> dict[int, Situation]:
    """With the running conversations, and any of their own finished ones that `also` names."""
    people = list(Participant.objects.filter(pk__in=participant_ids).select_related("contest"))
    states = states_of(people)
    conversations = Conversation.objects.filter(
        Q(pairing__round__watched_at__isnull=False) | Q(key__in=also),
        Q(pairing__judge__in=people) | Q(partner__in=people),
        pairing__round__started_at__isnull=False,
    ).values_list(
        "pk",
        "key",
        "side",
        "pairing__judge",
        "partner",
        "pairing__round__contest__release_delay_ms",
        "pairing__round__contest__whole_messages",
        "pairing__round__started_at",
        "pairing__round__ends_at",
        "pairing__round__closed_at",
        "pairing__void_reason",
        "pairing__round",
    )
    rows = list(conversations.order_by("pairing__round__number", "side"))
    # Read afterwards, so that a game which has only just begun is not taken for one they have left.
    playing = _games_being_played(people)
    panes = defaultdict(list)
    for row in rows:
        pk, key, side, judge_id, partner_id, delay_ms, whole = row[:7]
        started_at, ends_at, closed_at, void_reason, round_id = row[7:]
        assert started_at and ends_at
        judges, partners = (pk, Author.JUDGE.value), (pk, Author.PARTNER.value)
        times = (unix_ms(started_at), unix_ms(ends_at))
        for seat, shown_side, mine, theirs, delay in (
            (judge_id, side, judges, partners, delay_ms),
            (partner_id, None, partners, judges, 0),
        ):
            is_closed = bool(closed_at or void_reason or playing.get(seat, round_id) != round_id)
            flags = (is_closed, void_reason == ERASED)
            panes[seat].append(Pane(key, shown_side, mine, theirs, delay, whole, *times, *flags))
    return {one.pk: Situation(one.token, states[one.pk], panes[one.pk]) for one in people}


def _games_being_played(people: list[Participant]) -> dict[int, int | None]:
    """The round of each person in an open study. One that they leave goes on without them."""
    members = Member.objects.filter(participant__in=[p for p in people if p.contest.is_open_study])
    rows = members.values_list("participant", "step", "game__round")
    return {pk: round_id if step == "chat" else None for pk, step, round_id in rows}
