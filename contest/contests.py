"""Creating a contest and changing its settings."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from contest.changes import changing
from contest.models import Contest, Stage


@transaction.atomic
def create_contest(organiser: User, **choices: Any) -> Contest:
    contest = Contest.objects.create(**choices)
    with changing(contest, organiser, "created the contest", **choices):
        contest.organisers.add(organiser)
    return contest


def change_settings(contest: Contest, organiser: User, **choices: Any) -> None:
    with changing(contest, organiser, "changed the settings", during=Stage.SETUP, **choices):
        Contest.objects.filter(pk=contest.pk).update(**choices)


def move_to_stage(contest: Contest, stage: Stage) -> None:
    contest.stage = stage
    contest.save(update_fields=["stage"])
