"""Finished live rounds become transcripts the first time that anyone looks."""

from contextlib import suppress

import msgspec
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.db.models import QuerySet

from analysis.transcripts.live_keys import TimedEdit, keys_of, record_of_round
from analysis.transcripts.records import Pane, fingerprint
from analysis.transcripts.store import save_records
from analysis.transcripts.work import BYTES_A_KEY, do_or_queue, library_subject, unfinished_job
from bots.engine import Progress
from contest.models import Role
from judging import log
from judging.models import Author, Conversation, Edit, Pairing

# What a pairing's own queries cost, in the measure of work.py.
BYTES_A_PAIRING = 100_000


def catch_up(user: User) -> None:
    """For a page that is about to list transcripts."""
    waiting, subject = _waiting(user.pk), library_subject(user)
    if (count := waiting.count()) and not unfinished_job(subject):
        edits = Edit.objects.filter(conversation__pairing__in=waiting).count()
        size = count * BYTES_A_PAIRING + edits * BYTES_A_KEY
        do_or_queue("Writing up finished rounds", gather_finished_rounds, user, subject, size)


def _waiting(user_id: int) -> QuerySet[Pairing]:
    return Pairing.objects.filter(
        round__contest__organisers=user_id,
        round__closed_at__isnull=False,
        void_reason="",
        transcript__isnull=True,
    )


def gather_finished_rounds(progress: Progress, user_id: int) -> str:
    pairings = list(_waiting(user_id).select_related("round__contest", "judge"))
    for done, pairing in enumerate(pairings):
        progress(done / len(pairings), f"{pairing.round.contest}, {pairing.round}")
        conversations = list(pairing.conversations.select_related("partner"))
        players = [pairing.judge, *(conversation.partner for conversation in conversations)]
        record = record_of_round(
            pairing.round.contest.name,
            pairing.round.number,
            pairing.judge.name,
            [_pane(conversation) for conversation in conversations],
            simulated=any(player.simulated for player in players),
        )
        record.fingerprint = fingerprint(record)
        # Another request may have come first.
        with suppress(IntegrityError):
            contest, closed_at = pairing.round.contest, pairing.round.closed_at
            save_records([record], contest=contest, pairing=pairing, added_at=closed_at)
    return "Every finished round is here."


def _pane(conversation: Conversation) -> Pane:
    kind = "program" if conversation.partner.role == Role.PROGRAM else "human"
    pane = msgspec.convert({"side": conversation.side, "partner": kind}, Pane)
    pane.partner_name = conversation.partner.name
    pane.keys = keys_of(
        TimedEdit(x.author == Author.JUDGE, x.typed_ms, x.at, x.deleted, x.text, x.ends_line)
        for stream in log.read([conversation.pk]).values()
        for x in stream
        if not x.late
    )
    return pane
