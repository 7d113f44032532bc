"""Asking for trials, and starting and ending them so that no program has two judges at once."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from bots.errors import UserError
from contest import clock
from contest.changes import announce_change
from contest.models import Participant, Role, Rules, Status
from contest.prepared import PreparedQuery
from judging.models import Conversation, Round, Trial
from judging.rounds.pacing import start_clocks, stop_clock
from judging.rounds.seating import seat_at_tables
from judging.trials.preflight import setup_digest

Purpose = Trial.Purpose

SECONDS = {Purpose.CHAT: 30 * 60, Purpose.CHECK: 10 * 60, Purpose.SELECTION: 24 * 60 * 60}
KEPT_FOR = timedelta(minutes=10)
TIME_TO_ARRIVE = timedelta(seconds=15)
INTERRUPTED = "It was cut short, by a round or by the organiser. Try again."


def unfinished_trials() -> QuerySet[Trial]:
    return Trial.objects.filter(Q(round__closed_at=None) | Q(passed=None)).order_by("pk")


_unfinished = PreparedQuery(unfinished_trials)


@transaction.atomic
def request_trial(entry: Participant, purpose: Trial.Purpose, part: int = 0) -> Trial:
    """It ends any chat with the entry, and starts once the entry is free."""
    if _real_conversations(entry).exists():
        raise UserError(f"{entry} is talking to a judge. Wait for that to end.")
    theirs = unfinished_trials().filter(entry=entry)
    if purpose != Purpose.SELECTION and theirs.filter(purpose=Purpose.SELECTION).exists():
        raise UserError(f"{entry} is answering the selection's questions. Wait until it is done.")
    call_off(theirs.exclude(purpose=Purpose.SELECTION))
    _discard(entry.trials.filter(purpose=purpose, round__closed_at__lt=clock.now() - KEPT_FOR))
    if not entry.is_connected:
        Participant.objects.filter(pk=entry.pk).update(fault="", fault_note="", is_resting=False)

    judge = entry.contest.participants.create(
        role=Role.JUDGE, name="Examiner", status=Status.EXAMINER
    )
    trial = entry.trials.create(
        judge=judge, purpose=purpose, part=part, setup_digest=setup_digest(entry)
    )
    rules = Rules().but(
        format_key="viva-voce",
        whole_messages=entry.contest.rules.whole_messages,
        round_seconds=SECONDS[purpose],
        release_delay_ms=0,
    )
    seat_at_tables([(Round.objects.create(trial=trial, rules=rules, number=1), judge, [entry])])
    return trial


def call_off(trials: QuerySet[Trial]) -> None:
    _discard(trials.filter(round__started_at=None))
    for trial in trials:
        conclude(trial, False, INTERRUPTED)


def _discard(trials: QuerySet[Trial]) -> None:
    Participant.everyone.filter(judged_trial__in=trials).delete()


def conclude(trial: Trial, passed: bool, outcome: str) -> bool:
    """Only the first conclusion counts. Returns whether this was it."""
    return bool(
        Trial.objects.filter(pk=trial.pk, passed=None).update(passed=passed, outcome=outcome)
    )


def move_trials_on() -> None:
    """Any server may call it, at any time. Only servers start and stop clocks."""
    if not _unfinished.count():
        return
    trials = unfinished_trials().annotate(
        is_in_a_round=Exists(_real_conversations(OuterRef("entry")))
    )
    busy = set()
    for trial in trials.select_related("entry__contest", "judge", "round"):
        entry = trial.entry
        if trial.round.started_at:
            _follow(trial, trial.is_in_a_round)
        elif not trial.is_in_a_round and (
            entry.pk not in busy or (entry.engine and trial.purpose == Purpose.CHAT)
        ):
            _start(trial)
        if not trial.round.closed_at:
            busy.add(entry.pk)


@transaction.atomic
def _start(trial: Trial) -> None:
    announce_change(trial.entry.contest)
    for round_ in Round.objects.filter(trial=trial, started_at=None):
        start_clocks([round_])


def _follow(trial: Trial, is_called_away: bool) -> None:
    round_, now = trial.round, clock.now()
    assert round_.started_at and round_.ends_at
    is_deserted = (
        trial.purpose == Purpose.CHAT
        and now > round_.started_at + TIME_TO_ARRIVE
        and not trial.judge.is_connected
    )
    if trial.passed is None:
        if not (round_.closed_at or is_called_away or is_deserted):
            return
        conclude(trial, False, INTERRUPTED)
    if round_.ends_at > now:
        with transaction.atomic():
            announce_change(trial.entry.contest)
            stop_clock(Round.objects.filter(trial=trial))


def _real_conversations(entry: Participant | OuterRef) -> QuerySet[Conversation]:
    """Those under way in its contest. A built-in entry is never too busy, so has none."""
    return Conversation.objects.filter(
        partner=entry,
        partner__engine="",
        pairing__round__trial=None,
        pairing__round__watched_at__isnull=False,
    )
