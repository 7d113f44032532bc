"""Erasing one person: every pairing that they sat in, their decisions, and their name."""

import shutil
from datetime import datetime, timedelta
from functools import partial
from itertools import islice

from django.conf import settings
from django.core.cache import cache
from django.db import transaction

from bots.errors import UserError
from bots.megahal.memory import Memory
from contest import clock
from contest.audit.actions import Action
from contest.backup.erasures import note_erasure
from contest.changes import Actor, changing
from contest.models import Contest, Participant, Role, Status
from contest.names import NameFinder
from contest.people import unused_name
from judging.keys import log
from judging.keys.release import lines_seen
from judging.models import Author, Edit, Pairing, PendingErasure, Response, VoidCode
from judging.rounds.voiding import end_empty_rounds, pairings_of

# After a pane closes, keys may be on their way to the log, and a bot may be keeping what it heard.
TIME_TO_FINISH = timedelta(seconds=5)
# Few enough not to hold up anyone's keys. The rest are void at once, and go within seconds.
PAIRINGS_A_TRANSACTION = 12
ON_A_PAIRING = [Action.VOIDED_PAIRING.code, Action.ENTERED_VERDICT.code]


def erase_person(person: Participant, actor: Actor) -> None:
    """Allowed at every stage. `finishing` does whatever cannot be done at once."""
    with changing(person.contest, actor, Action.ERASED_PERSON, about=[person]):
        person.refresh_from_db()
        if person.role == Role.PROGRAM:
            raise UserError("Only a person can be erased.")
        note_erasure(person.key)
        PendingErasure.objects.update_or_create(person=person, defaults={"asked_at": clock.now()})
        if person.is_named_person and not person.erased:
            _rename(person)
        person.status, person.wants_help = Status.ERASED, False
        person.save(update_fields=["name", "former_names", "status", "wants_help"])
        person.ballots.all().delete()
        erase_games_of(person)
        end_empty_rounds(person.contest)
        transaction.on_commit(cache.clear)


def erase_games_of(person: Participant, at_once: bool = False) -> None:
    """The contest's row is held.

    A game that is still being played or judged is erased when it is settled. Vanishing sooner
    would tell its judge that a person was in it.
    """
    pairings = pairings_of(person).exclude(void_code=VoidCode.ERASED)
    if not at_once:
        pairings = pairings.exclude(round__game__is_settled=False)
    pairings.update(void_code=VoidCode.ERASING, void_note="")
    asked_at = PendingErasure.objects.get_or_create(person=person)[0].asked_at
    ready = (
        pairing
        for pairing in pairings.select_related("round")
        if at_once or not _has_a_learner(pairing) or is_at_rest(pairing, asked_at)
    )
    for pairing in islice(ready, None if at_once else PAIRINGS_A_TRANSACTION):
        _erase_pairing(pairing)
    _discard_archives(person.contest)


def _has_a_learner(pairing: Pairing) -> bool:
    """What such a bot has heard is needed until it can be made to forget it."""
    return pairing.conversations.filter(partner__settings__keep=True).exists()


def is_at_rest(pairing: Pairing, voided_at: datetime) -> bool:
    round_ = pairing.round
    was_played = round_.started_at not in (None, round_.closed_at)
    return not was_played or clock.now() - (round_.closed_at or voided_at) >= TIME_TO_FINISH


def _erase_pairing(pairing: Pairing) -> None:
    """Both sides go, since each quotes the other. An empty, void pairing keeps its place.

    The row itself is replaced, so that whatever any app has derived from it goes by cascade.
    """
    _unteach_programs(pairing)
    Edit.objects.filter(conversation__pairing=pairing).delete()
    Response.objects.filter(game__round=pairing.round_id).delete()
    shell = Pairing.objects.create(
        round=pairing.round, judge=pairing.judge, void_code=VoidCode.ERASED
    )
    pairing.conversations.update(pairing=shell)
    events = pairing.contest.audit_events.filter(
        action__in=ON_A_PAIRING, details__pairing=pairing.pk
    )
    events.update(details={"round": pairing.round.number, "pairing": shell.pk})
    Pairing.objects.filter(replay_of=pairing).update(replay_of=shell)
    pairing.delete()
    # Only now, since a pairing can have no more than one replay.
    Pairing.objects.filter(pk=shell.pk).update(replay_of=pairing.replay_of_id)


def _discard_archives(contest: Contest) -> None:
    folder = settings.DATA_HOME / "archives" / str(contest.pk)
    transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))


def _unteach_programs(pairing: Pairing) -> None:
    """MegaHAL can be set to keep judges' lines for later conversations."""
    for conversation in pairing.conversations.filter(partner__engine="megahal"):
        edits = log.read([conversation.pk])[conversation.pk, Author.JUDGE]
        typed = " ".join(line.text for line in lines_seen(edits, []))
        transaction.on_commit(partial(_forget, Memory(conversation.partner.folder), typed))


def _forget(memory: Memory, typed: str) -> None:
    def squeezed(text: str) -> str:
        return "".join(text.casefold().split())

    lines, typed = memory.lines(), squeezed(typed)
    if (others := [line for line in lines if squeezed(line) not in typed]) != lines:
        memory.forget()
        memory.keep(others)


def _rename(person: Participant) -> None:
    """Only in notes about them or their games: elsewhere the same word may be somebody else."""
    contest, blank = person.contest, unused_name(person.contest, "Erased person")
    others = contest.participants.exclude(pk=person.pk).values_list("name", flat=True)
    finder = NameFinder([person.name, *person.former_names], sparing=others)
    theirs = set(pairings_of(person).values_list("pk", flat=True))
    for event in contest.audit_events.exclude(note=""):
        if person.pk in event.about or event.details.get("pairing") in theirs:
            event.note = finder.replace(event.note, blank)
            event.save(update_fields=["note"])
    for event in contest.audit_events.filter(action=Action.RENAMED_PLAYER.code):
        if person.pk in event.about:
            event.details = {"old": blank, "new": blank}
            event.save(update_fields=["details"])
    person.name, person.former_names = blank, []
