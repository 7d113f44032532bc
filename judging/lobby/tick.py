"""What happens in a lobby as time passes. Any server may call this, at any time."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from time import monotonic

from django.db import Error
from django.db.models import Exists, OuterRef, Q, QuerySet

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import announce_change
from contest.models import Stage
from judging.keys.silence import Silence, silences
from judging.lobby import games, seating
from judging.lobby.matching import needed_of_each_kind
from judging.lobby.progress import bring_to_an_end, changing_member
from judging.models import Ending, Game, Member, OpenStudy, counts

logger = logging.getLogger(__name__)

Task = Callable[[], object]

TICK = timedelta(seconds=0.9)
# After a gap this long no server was up, and nobody is blamed for the time that has passed.
OUTAGE = timedelta(seconds=10)
# Other lobbies share the thread, so what is left over waits for the next tick.
BUDGET_SECONDS = 0.4
WARNING_SHARE = 2 / 3
ON_A_PAGE = ("consent", "ready", "verdict", "questions")


def busy_studies() -> QuerySet[OpenStudy]:
    is_busy = Exists(Member.objects.filter(study=OuterRef("pk"), ending="")) | Exists(
        Game.objects.filter(study=OuterRef("pk"), is_settled=False)
    )
    return OpenStudy.objects.filter(is_busy, contest__stage=Stage.PLAYING)


def tick_lobbies() -> None:
    due = busy_studies().filter(watched_at__lte=clock.now() - TICK)
    for study in due.select_related("contest__rules"):
        now = clock.now()
        moments = {"watched_at": now}
        if now - study.watched_at > OUTAGE:
            moments["watched_since"] = study.watched_since = now
        if OpenStudy.objects.filter(pk=study.pk, watched_at=study.watched_at).update(**moments):
            try:
                tick(study, now)
            except Error:
                raise
            except Exception:
                # The other lobbies must still get their turn.
                logger.exception("The lobby of contest %s had a fault", study.contest_id)


def tick(study: OpenStudy, now: datetime) -> None:
    # Each has the whole budget, or nobody would be paired while a hall's games are ending.
    for tasks in (_ending_tasks(study, now), _pairing_tasks(study)):
        deadline = monotonic() + BUDGET_SECONDS
        for task in tasks:
            # Someone acted in the meantime.
            with suppress(UserError):
                task()
            if monotonic() > deadline:
                break


def _ending_tasks(study: OpenStudy, now: datetime) -> Iterator[Task]:
    def has_passed(since: datetime, seconds: float) -> bool:
        return (now - max(since, study.watched_since)).total_seconds() >= seconds

    patience = study.design.silence_seconds * WARNING_SHARE
    silent = silences(study.contest, now - timedelta(seconds=patience), now)
    silent = [one for one in silent if has_passed(one.since, patience)]
    reading_seconds = study.design.away_seconds * WARNING_SHARE
    # Most of a hall is playing or reading, and needs nothing.
    may_need_something = (
        Q(step="wait")
        | Q(is_warned=True)
        | Q(step__in=ON_A_PAGE, since__lte=now - timedelta(seconds=reading_seconds))
        | Q(participant__in=[one.participant_id for one in silent])
    )
    members = list(
        study.members.filter(may_need_something, ending="").select_related("participant", "game")
    )
    away = [m for m in members if m.step in ON_A_PAGE and has_passed(m.since, reading_seconds)]
    _warn(study, members, away, silent)

    for one in silent:
        if has_passed(one.since, study.design.silence_seconds):
            yield partial(games.end_for_silence, study, one.round_id, one.participant_id)
    for game in _closed_games(study):
        yield partial(games.wrap_up, game)
    for member in away:
        if member.is_warned and has_passed(member.since, study.design.away_seconds):
            yield partial(_time_out, member, Ending.IDLE)

    waiting = [member for member in members if member.step == "wait"]
    hopeless = set() if study.is_admitting else _with_nobody_left(study, waiting)
    for member in waiting:
        if member.participant.is_connected:
            if member.pk in hopeless or has_passed(member.since, study.design.wait_seconds):
                yield partial(_time_out, member, Ending.STRANDED)
        # A dropped connection gets time to come back, so that it does not cost anyone their pay.
        elif has_passed(member.since, study.design.wait_seconds + study.design.silence_seconds):
            yield partial(_time_out, member, Ending.IDLE)


def _pairing_tasks(study: OpenStudy) -> Iterator[Task]:
    """The conditions take turns, the longest wait first, since they may share a busy program."""
    waiting = study.members.filter(ending="", step="wait").order_by("since", "pk")
    conditions = dict.fromkeys(waiting.values_list("condition", flat=True))
    turns = deque(condition for condition in conditions if seating.plan_games(study, condition)[0])

    def take_turn() -> None:
        if seating.start_games(study, condition := turns.popleft()):
            turns.append(condition)

    while turns:
        yield take_turn


def _warn(
    study: OpenStudy, members: list[Member], away: list[Member], silent: list[Silence]
) -> None:
    seats = {(one.round_id, one.participant_id) for one in silent}
    idle = {member.pk for member in away} | {
        member.pk
        for member in members
        if member.step == "chat"
        and member.game
        and (member.game.round_id, member.participant_id) in seats
    }
    changed = [member for member in members if member.is_warned != (member.pk in idle)]
    for member in changed:
        Member.objects.filter(pk=member.pk, since=member.since).update(is_warned=member.pk in idle)
    if changed:
        announce_change(study.contest)


def _closed_games(study: OpenStudy) -> list[Game]:
    """Those with something to be done, which leaves out any that only awaits its verdict."""
    is_being_judged = Exists(Member.objects.filter(game=OuterRef("pk"), step="verdict", ending=""))
    is_void = ~counts("round__pairings")
    closed = study.games.filter(is_settled=False, round__closed_at__isnull=False)
    return list(closed.filter(~is_being_judged | is_void).order_by("pk"))


def _with_nobody_left(study: OpenStudy, waiting: list[Member]) -> set[int]:
    if not waiting:
        return set()
    met = seating.meetings_of([member.participant_id for member in waiting])
    to_play = defaultdict(set)
    for one in study.members.filter(ending=""):
        if one.games_begun < one.games_due:
            to_play[one.condition].add(one.participant_id)
    needed = {name: needed_of_each_kind(study.rules_for(name).format) for name in to_play}
    return {
        member.pk
        for member in waiting
        if len(
            to_play[member.condition].difference(
                met[member.participant_id], [member.participant_id]
            )
        )
        < needed[member.condition]
    }


def _time_out(member: Member, ending: Ending) -> None:
    since = member.since
    action = Action.DROPPED_IDLE_PERSON if ending == Ending.IDLE else Action.FOUND_NO_PARTNER
    with changing_member(member, None, action):
        if member.since != since:
            raise UserError(f"{member} has moved on.")
        bring_to_an_end(member, ending)
