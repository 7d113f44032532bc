"""Creating a contest, changing its settings, and deleting it."""

import shutil
import time
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Concat

from bots.errors import UserError
from contest.audit.actions import Action
from contest.backup.erasures import rebuild_note
from contest.bulk_rows import delete_rows
from contest.changes import announce_change, changing
from contest.kinds import SCHEDULE, Kind
from contest.models import Contest, Job, Participant, Rules, Stage
from contest.wording import listed

# Between two writes, so that whoever is waiting for SQLite's lock gets it.
REST_SECONDS = 0.002


@transaction.atomic
def create_contest(organiser: User, kind: Kind = SCHEDULE, **choices: Any) -> Contest:
    contest = Contest.objects.create(kind_key=kind.key, **_as_fields(Rules(), choices))
    with changing(contest, organiser, Action.CREATED_CONTEST, settings=choices):
        contest.organisers.add(organiser)
    return contest


def settings_of(contest: Contest) -> dict[str, Any]:
    return {"name": contest.name, "self_paced": contest.self_paced} | contest.rules.values()


def change_settings(contest: Contest, organiser: User, **choices: Any) -> None:
    with changing(contest, organiser, Action.CHANGED_SETTINGS, during=Stage.SETUP) as event:
        before = settings_of(contest)
        event.details["settings"] = {k: v for k, v in choices.items() if v != before.get(k)}
        Contest.objects.filter(pk=contest.pk).update(**_as_fields(contest.rules, choices))
        _outdate_seat_pages(contest)


def rename_contest(contest: Contest, organiser: User, name: str) -> None:
    """Its transcripts follow, or a study would take the later rounds for another edition."""
    with changing(contest, organiser, Action.RENAMED_CONTEST, new=name) as event:
        old = event.details["old"] = contest.name
        Contest.objects.filter(pk=contest.pk).update(name=name)
        _outdate_seat_pages(contest)
        contest.transcripts.filter(edition=old).update(edition=name)
        was, now = (Concat(Value(f"{one}, round "), "round") for one in (old, name))
        contest.transcripts.filter(title=was).update(title=now)


def _outdate_seat_pages(contest: Contest) -> None:
    contest.participants.update(page_version=F("page_version") + 1)


def delete_contest(contest: Contest) -> None:
    """At any stage. Its sockets close, as they do when a link is revoked."""
    _refuse_if_annotated(contest)
    if not contest.is_demo:
        _delete_finished_logs(contest)
    _delete_the_rest(contest)


def _refuse_if_annotated(contest: Contest) -> None:
    owners = contest.transcripts.values_list("dialogues__study_items__study__owner__username")
    if names := sorted({name for (name,) in owners if name}):
        raise UserError(
            f"Annotation studies of {listed(names)} use this {contest.kind.noun}’s dialogues,"
            " and would lose their tags. Those studies must be deleted first."
        )


def _delete_finished_logs(contest: Contest) -> None:
    """They are nearly all of its rows, so they go in short writes, between others' keys."""
    finished = {"pairing__round__closed_at__isnull": False, "edits__seq": 1}
    for partner in contest.participants.filter(conversations__edits__seq=1).distinct():
        for conversation in partner.conversations.filter(**finished).distinct():
            conversation.edits.all().delete()
            time.sleep(REST_SECONDS)


@transaction.atomic
def _delete_the_rest(contest: Contest) -> None:
    announce_change(contest)
    _refuse_if_annotated(contest)
    # On PostgreSQL this locks the conversations, so that no key is added to one as it goes.
    begun = contest.rounds.filter(pairings__conversations__key__gt="", started_at__isnull=False)
    list(begun.select_for_update().values_list("pk"))
    entries = list(Participant.everyone.filter(contest=contest).exclude(engine=""))
    Job.objects.filter(arguments__entry_id__in=[entry.pk for entry in entries]).delete()
    archives = settings.DATA_HOME / "archives" / str(contest.pk)
    for folder in [archives, *(entry.folder for entry in entries)]:
        transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))
    # A demo's games come and go too often for the whole database to be rewritten each time.
    if not contest.is_demo:
        transaction.on_commit(rebuild_note().touch, robust=True)
    for judge in contest.participants.exclude(ballots=None):
        judge.ballots.all().delete()
    delete_rows(contest.rounds.all())
    contest.delete()


def _as_fields(rules: Rules, choices: dict[str, Any]) -> dict[str, Any]:
    own = dict(choices)
    changes = {name: own.pop(name) for name in rules.values() if name in own}
    return own | {"rules": rules.but(**changes)}


def move_to_stage(contest: Contest, stage: Stage) -> None:
    contest.stage = stage
    contest.save(update_fields=["stage"])
