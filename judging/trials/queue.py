"""Asking for trials, and starting and ending them so that no program has two judges at once."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bots.errors import UserError
from contest.changes import announce_change
from contest.models import Participant, Role, Stage, Trial
from judging.models import Round, Side
from judging.models.play import new_conversation_key
from judging.rounds import start_clock, stop_clock

Purpose = Trial.Purpose

SECONDS = {Purpose.CHAT: 30 * 60, Purpose.CHECK: 10 * 60, Purpose.SELECTION: 24 * 60 * 60}
KEPT_FOR = timedelta(minutes=10)
TIME_TO_ARRIVE = timedelta(seconds=15)
INTERRUPTED = "It was cut short, by a round or by the organiser. Try again."


def unfinished_trials() -> QuerySet[Trial]:
    return Trial.objects.exclude(stage=Stage.LOCKED).order_by("pk")


@transaction.atomic
def request_trial(entry: Participant, purpose: Trial.Purpose, part: int = 0) -> Trial:
    """It ends any chat with the entry, and starts once the entry is free."""
    if _is_in_a_round(entry):
        raise UserError(f"{entry} is talking to a judge. Wait for the round to end.")
    theirs = unfinished_trials().filter(entry=entry)
    if purpose != Purpose.SELECTION and theirs.filter(purpose=Purpose.SELECTION).exists():
        raise UserError(f"{entry} is answering the selection's questions. Wait until it is done.")
    call_off(theirs.exclude(purpose=Purpose.SELECTION))
    long_over = timezone.now() - KEPT_FOR
    entry.trials.filter(purpose=purpose, rounds__closed_at__lt=long_over).delete()
    if not entry.is_connected:
        Participant.objects.filter(pk=entry.pk).update(fault="")

    key = new_conversation_key()
    trial = Trial.objects.create(
        name=f"A {purpose} with {entry}"[:120],
        format_key="viva-voce",
        whole_messages=entry.contest.whole_messages,
        round_seconds=SECONDS[purpose],
        release_delay_ms=0,
        entry=entry,
        purpose=purpose,
        part=part,
        conversation=key,
    )
    judge = trial.participants.create(role=Role.JUDGE, name="Examiner")
    pairing = trial.rounds.create(number=1).pairings.create(judge=judge)
    pairing.conversations.create(partner=entry, side=Side.LEFT, key=key)
    return trial


def call_off(trials: QuerySet[Trial]) -> None:
    trials.filter(stage=Stage.SETUP).delete()
    for trial in trials.filter(stage=Stage.PLAYING):
        conclude(trial, False, INTERRUPTED)


@transaction.atomic
def conclude(trial: Trial, passed: bool, outcome: str) -> None:
    """Only the first conclusion counts."""
    if Trial.objects.filter(pk=trial.pk, passed=None).update(passed=passed, outcome=outcome):
        stop_clock(trial.rounds.all())
        _announce(trial)


def move_trials_on() -> None:
    """Any process may call it, at any time."""
    busy = set()
    for trial in unfinished_trials().select_related("entry__contest"):
        entry = trial.entry
        if trial.stage == Stage.PLAYING:
            if _follow(trial):
                busy.add(entry.pk)
        elif entry.pk not in busy or (entry.engine and trial.purpose == Purpose.CHAT):
            busy.add(entry.pk)
            if not _is_in_a_round(entry):
                _start(trial)


@transaction.atomic
def _start(trial: Trial) -> None:
    if Trial.objects.select_for_update().filter(pk=trial.pk, stage=Stage.SETUP).first():
        Trial.objects.filter(pk=trial.pk).update(stage=Stage.PLAYING)
        start_clock(trial.rounds.get())
        _announce(trial)


def _follow(trial: Trial) -> bool:
    """Whether it still has the entry's attention."""
    round_ = trial.rounds.first()
    if round_ is None or round_.closed_at:
        with transaction.atomic():
            conclude(trial, False, INTERRUPTED)
            Trial.objects.filter(pk=trial.pk).update(stage=Stage.LOCKED)
            _announce(trial)
        return False
    if _is_in_a_round(trial.entry) or _is_deserted(trial, round_):
        conclude(trial, False, INTERRUPTED)
    return True


def _is_deserted(trial: Trial, round_: Round) -> bool:
    assert round_.started_at
    now = timezone.now()
    return (
        trial.purpose == Purpose.CHAT
        and now > round_.started_at + TIME_TO_ARRIVE
        and not trial.participants.filter(connected_until__gt=now).exists()
    )


def _is_in_a_round(entry: Participant) -> bool:
    """A built-in entry is never too busy."""
    running = entry.conversations.filter(
        pairing__round__contest=entry.contest_id, pairing__round__watched_at__isnull=False
    )
    return not entry.engine and running.exists()


def _announce(trial: Trial) -> None:
    # The entry's seat follows its own contest, and would not otherwise look.
    announce_change(trial.entry.contest)
    announce_change(trial)
