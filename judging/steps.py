"""What each participant should be doing now. Pages and sockets both ask here."""

from collections import defaultdict
from collections.abc import Collection
from typing import cast

from django.db.models import Exists, Min, OuterRef, QuerySet

from bots.protocol import State, Step
from contest.formats import FORMATS
from contest.models import Participant, Role, Stage
from judging.models import Ballot, Conversation, Member, Pairing

WITH_VERDICTS = [key for key, format_ in FORMATS.items() if format_.question]
UNSUSPECTING = [key for key, format_ in FORMATS.items() if format_.debrief]


def owed_verdicts(judges: Collection[Participant]) -> QuerySet[Pairing]:
    still_unsuspecting = Pairing.objects.filter(
        judge=OuterRef("judge"),
        void_reason="",
        round__closed_at=None,
        round__contest__format_key__in=UNSUSPECTING,
    )
    return Pairing.objects.filter(
        ~Exists(still_unsuspecting),
        judge__in=judges,
        round__closed_at__isnull=False,
        round__contest__format_key__in=WITH_VERDICTS,
        void_reason="",
        verdicts=None,
    )


def owed_ballots(judges: Collection[Participant]) -> set[int]:
    """The ids of those with a conversation that their last ballot, if any, does not rank."""
    judges = [judge for judge in judges if judge.contest.format.ballot]
    ranked = dict(Ballot.objects.filter(judge__in=judges).values_list("judge", "order"))
    conversations = Conversation.objects.filter(pairing__judge__in=judges, pairing__void_reason="")
    keys = defaultdict(set)
    for judge, key in conversations.values_list("pairing__judge", "key"):
        keys[judge].add(key)
    return {judge for judge in keys if keys[judge].difference(ranked.get(judge, ()))}


def states_of(participants: Collection[Participant]) -> dict[int, State]:
    """By participant id, in a fixed number of queries. Their contests should be loaded."""
    joined = [p.pk for p in participants if p.contest.is_open_study and p.role != Role.PROGRAM]
    members = Member.objects.filter(participant__in=joined).only(
        "participant", "step", "games_begun", "is_warned"
    )
    states = {member.participant_id: state_of_member(member) for member in members}
    return states | _scheduled_states([one for one in participants if one.pk not in states])


def state_of_member(member: Member) -> State:
    """With their own count of games: the study's would say how busy everyone else has been."""
    return State(cast(Step, member.step), member.games_begun, member.is_warned)


def _scheduled_states(participants: Collection[Participant]) -> dict[int, State]:
    judges = [member for member in participants if member.role == Role.JUDGE]
    partners = [member for member in participants if member.role != Role.JUDGE]
    pairings = Pairing.objects.filter(judge__in=judges, round__closed_at=None, void_reason="")
    conversations = Conversation.objects.filter(
        partner__in=partners, pairing__round__closed_at=None, pairing__void_reason=""
    )

    def first_rounds(rows: QuerySet[Pairing]) -> dict[int, int]:
        return dict(rows.values_list("judge").annotate(Min("round__number")).order_by())

    def first_turns(**round_is: bool) -> dict[int, int]:
        theirs = conversations.filter(**{f"pairing__round__{k}": v for k, v in round_is.items()})
        return first_rounds(
            pairings.filter(**{f"round__{k}": v for k, v in round_is.items()})
        ) | dict(theirs.values_list("partner").annotate(Min("pairing__round__number")))

    coming = first_turns()
    running = first_turns(started_at__isnull=False)
    paused = first_turns(time_left__isnull=False)
    owed = first_rounds(owed_verdicts(judges))
    unranked = owed_ballots([judge for judge in judges if judge.pk not in coming])

    def state_of(member: Participant) -> State:
        if member.contest.is_locked:
            return State("revealed" if member.contest.stage == Stage.REVEALED else "done", None)
        if member.pk in running:
            return State("paused" if member.pk in paused else "chat", running[member.pk])
        if member.pk in owed:
            return State("verdict", owed[member.pk])
        is_on_call = member.contest.stage == Stage.SETUP or member.contest.is_open_study
        if member.pk in coming or is_on_call:
            return State("wait", coming.get(member.pk))
        return State("ballot" if member.pk in unranked else "done", None)

    return {member.pk: state_of(member) for member in participants}
