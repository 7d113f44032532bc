"""The chat box. Each reply is a job, so that the process which relays keys never loads a brain."""

import secrets

from django.contrib.auth.models import User
from django.db.models import QuerySet

from bots.engine import Progress
from bots.errors import UserError
from contest.entries.host import load_bot
from contest.jobs.queue import start_job
from contest.models import Job, Participant

MAX_CHARS = 500
REMEMBERED_LINES = 30


def exchanges(entry: Participant, organiser: User) -> QuerySet[Job]:
    """In each, the last of the arguments' `lines` is what was said, and the note is the reply."""
    return Job.objects.filter(subject=_subject(entry), owner=organiser)


def say(entry: Participant, organiser: User, line: str) -> Job:
    latest = exchanges(entry, organiser).last()
    so_far = latest.arguments if latest else {}
    return start_job(
        f"Asking {entry}",
        answer,
        owner=organiser,
        subject=_subject(entry),
        entry_id=entry.pk,
        seed=so_far.get("seed", secrets.randbelow(10**9)),
        lines=[*so_far.get("lines", []), line[:MAX_CHARS]][-REMEMBERED_LINES:],
    )


def start_again(entry: Participant, organiser: User) -> None:
    exchanges(entry, organiser).delete()


def answer(progress: Progress, entry_id: int, seed: int, lines: list[str]) -> str:
    """The seed makes the conversation go again as it went. It never finishes, so none is kept."""
    entry = Participant.objects.filter(pk=entry_id).first()
    if entry is None:
        raise UserError("The entry has been removed.")
    talk = load_bot(entry).talk(seed)
    return [talk.reply(line) for line in lines][-1]


def _subject(entry: Participant) -> str:
    return f"trial:{entry.pk}"
