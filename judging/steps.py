"""What each participant should be doing now. Pages and sockets both ask here."""

from collections.abc import Collection

from django.db.models import Exists, Min, OuterRef, QuerySet

from bots.protocol import State
from contest.formats import FORMATS
from contest.models import Participant, Role, Stage
from judging.models import Ballot, Conversation, Pairing

WITH_VERDICTS = [key for key, format_ in FORMATS.items() if format_.question]
UNSUSPECTING = [key for key, format_ in FORMATS.items() if format_.debrief]


def owed_verdicts(judges: Collection[Participant]) -> QuerySet[Pairing]:
    still_unsuspecting = Pairing.objects.filter(
        judge=OuterRef("judge"), round__closed_at=None, round__contest__format_key__in=UNSUSPECTING
    )
    return Pairing.objects.filter(
        ~Exists(still_unsuspecting),
        judge__in=judges,
        round__closed_at__isnull=False,
        round__contest__format_key__in=WITH_VERDICTS,
        void_reason="",
        verdicts=None,
    )


def states_of(participants: Collection[Participant]) -> dict[int, State]:
    """By participant id, in a fixed number of queries. Their contests should be loaded."""
    judges = [member for member in participants if member.role == Role.JUDGE]
    partners = [member for member in participants if member.role != Role.JUDGE]
    pairings = Pairing.objects.filter(judge__in=judges, round__closed_at=None)
    conversations = Conversation.objects.filter(
        partner__in=partners, pairing__round__closed_at=None
    )

    def first_rounds(rows: QuerySet[Pairing]) -> dict[int, int]:
        return dict(rows.values_list("judge").annotate(Min("round__number")).order_by())

    def first_turns(rows: QuerySet[Conversation]) -> dict[int, int]:
        return dict(rows.values_list("partner").annotate(Min("pairing__round__number")))

    coming = first_rounds(pairings) | first_turns(conversations)
    running = first_rounds(pairings.filter(round__started_at__isnull=False)) | first_turns(
        conversations.filter(pairing__round__started_at__isnull=False)
    )
    owed = first_rounds(owed_verdicts(judges))
    have_ranked = set(Ballot.objects.filter(judge__in=judges).values_list("judge", flat=True))

    def state_of(member: Participant) -> State:
        if member.contest.is_locked:
            return State("revealed" if member.contest.stage == Stage.REVEALED else "done", None)
        if member.pk in running:
            return State("chat", running[member.pk])
        if member.pk in owed:
            return State("verdict", owed[member.pk])
        if member.pk in coming or member.contest.stage == Stage.SETUP:
            return State("wait", coming.get(member.pk))
        if (
            member.role == Role.JUDGE
            and member.contest.format.ballot
            and member.pk not in have_ranked
        ):
            return State("ballot", None)
        return State("done", None)

    return {member.pk: state_of(member) for member in participants}
