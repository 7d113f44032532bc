"""What a participant should be doing now, as far as their rounds say."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from bots.protocol import State
from contest.formats import FORMATS
from contest.models import Participant, Role, Stage, Status
from judging.models import Ballot, Pairing, counts

WITH_VERDICTS = [key for key, format_ in FORMATS.items() if format_.question]
WITH_BALLOTS = [key for key, format_ in FORMATS.items() if format_.ballot]
UNSUSPECTING = [key for key, format_ in FORMATS.items() if format_.debrief]


def owed_verdicts(judges: Collection[Participant]) -> QuerySet[Pairing]:
    still_unsuspecting = Pairing.objects.filter(
        counts(),
        judge__in=judges,
        round__closed_at=None,
        round__rules__format_key__in=UNSUSPECTING,
    )
    return Pairing.objects.filter(
        ~Q(judge__in=still_unsuspecting.values("judge")),
        counts(),
        judge__in=judges,
        round__closed_at__isnull=False,
        round__rules__format_key__in=WITH_VERDICTS,
        verdicts=None,
    )


def owed_ballots(judges: Collection[Participant]) -> set[int]:
    """The ids of those with a conversation that their last ballot, if any, does not rank."""
    ballots = Ballot.objects.filter(judge__in=judges).values_list("judge", "order")
    ranked = {judge: set(order) for judge, order in ballots}
    to_rank = Pairing.objects.filter(counts(), round__rules__format_key__in=WITH_BALLOTS)
    without_ballot = Participant.everyone.filter(
        Exists(to_rank.filter(judge=OuterRef("pk"))),
        pk__in=[judge.pk for judge in judges if judge.pk not in ranked],
    )
    keys = to_rank.filter(judge__in=ranked).order_by().values_list("judge", "conversations__key")
    outdated = {judge for judge, key in keys if key not in ranked[judge]}
    return outdated.union(without_ballot.values_list("pk", flat=True))


class _Turn(NamedTuple):
    """The number of a player's next round, and of any that is running or paused."""

    coming: int
    running: int | None
    paused: int | None


def _turns(seat: str, players: Collection[Participant]) -> dict[int, _Turn]:
    """By id, for those with a round left. `seat` is the way from a pairing to its player."""
    rows = (
        Pairing.objects.filter(counts(), round__closed_at=None, **{f"{seat}__in": players})
        .values_list(seat)
        .annotate(
            coming=Min("round__number"),
            running=Min("round__number", filter=Q(round__started_at__isnull=False)),
            paused=Min("round__number", filter=Q(round__time_left__isnull=False)),
        )
    )
    return {pk: _Turn(*numbers) for pk, *numbers in rows}


def states_of(participants: Collection[Participant]) -> dict[int, State]:
    """By participant id, in a fixed number of queries. Their contests should be loaded."""
    judges = [player for player in participants if player.role == Role.JUDGE]
    partners = [player for player in participants if player.role != Role.JUDGE]
    # Even for nobody, these queries take milliseconds to build.
    turns = _turns("conversations__partner", partners) if partners else {}
    owed, unranked = {}, set()
    if judges:
        turns |= _turns("judge", judges)
        owed = dict(owed_verdicts(judges).values_list("judge").annotate(Min("round__number")))
        unranked = owed_ballots([judge for judge in judges if judge.pk not in turns])

    def state_of(player: Participant) -> State:
        contest, turn = player.contest, turns.get(player.pk)
        if player.status == Status.ELIMINATED:
            is_over = contest.stage == Stage.REVEALED
            return State("revealed" if is_over else "done", None, eliminated=True)
        if player.status == Status.EXAMINER and not turn:
            return State("done", None)
        if contest.is_locked and player.status != Status.EXAMINER:
            return State("revealed" if contest.stage == Stage.REVEALED else "done", None)
        if turn and turn.running:
            return State("paused" if turn.paused else "chat", turn.running)
        if player.pk in owed:
            return State("verdict", owed[player.pk])
        if turn:
            return State("wait", turn.coming)
        if contest.stage == Stage.SETUP:
            return State("wait", None)
        return State("ballot" if player.pk in unranked else "done", None)

    states = {player.pk: state_of(player) for player in participants}
    for person in participants:
        if person.role != Role.PROGRAM:
            states[person.pk].page_version = person.page_version
    return states
