"""Creating an open study, and changing its design."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.contests import create_contest
from contest.kinds import LOBBY
from contest.models import Role
from judging.lobby.progress import move
from judging.models import OpenStudy
from judging.models.design import Design
from judging.models.questions import spare_names
from judging.models.recruitment import Recruitment

FIXED_ONCE_OPEN = (
    "games",
    "classroom",
    "identification",
    "id_parameter",
    "condition_parameter",
    "assign_at_random",
    "group_size",
    "exclude_failed_checks",
    "least_messages",
)
FIXED = "This is fixed once the study has opened."

Document = dict[str, Any]


@transaction.atomic
def create_study(organiser: User, design: Design | None = None, **choices: Any) -> OpenStudy:
    contest = create_contest(organiser, LOBBY, **choices)
    study = OpenStudy.objects.create(
        contest=contest, document=msgspec.to_builtins(design or Design())
    )
    _add_wordings(study)
    return study


def configure_study(study: OpenStudy, actor: Actor, **choices: Any) -> None:
    edit_design(study, actor, lambda document: document.update(choices))


def edit_design(study: OpenStudy, actor: Actor, edit: Callable[[Document], object]) -> None:
    """`edit` changes the latest design in place, so that two tabs do not undo each other's work."""
    with changing(study.contest, actor, Action.CHANGED_STUDY) as event:
        study.refresh_from_db()
        before = study.design
        document = msgspec.to_builtins(before)
        edit(document)
        if study.has_opened:
            _name_new_questions(study, document)
        design = checked(document)
        if study.has_opened and _fixed_part(design) != _fixed_part(before):
            raise UserError(
                "The study has opened, so its games, ids, conditions and exclusions are fixed."
                " To try others, duplicate it."
            )
        if study.has_opened:
            check_codes(design)
        was, now = msgspec.to_builtins(before), msgspec.to_builtins(design)
        event.details["settings"] = {
            name: value for name, value in now.items() if value != was[name]
        }
        if now != was:
            study.earlier_designs.create(version=study.version, document=was)
            study.document, study.version = now, study.version + 1
            study.save(update_fields=["document", "version"])
            _add_wordings(study)


def _name_new_questions(study: OpenStudy, document: Document) -> None:
    """Never as one that was removed, or the answers to both would share a column."""
    earlier = study.earlier_designs.values_list("document__questions", flat=True)
    questions = chain(document["questions"], study.document["questions"], *earlier)
    names = spare_names({one.get("name") for one in questions})
    document["questions"] = [
        one | {"name": one.get("name") or next(names)} for one in document["questions"]
    ]


def check_codes(design: Recruitment) -> None:
    if design.identification == "prolific" and not design.finished_code:
        raise UserError("People from Prolific need a completion code. Enter it under Recruitment.")


def checked(document: Document) -> Design:
    try:
        return msgspec.convert(document, Design)
    except msgspec.ValidationError as error:
        raise UserError(cause_of(error)) from None


def cause_of(error: msgspec.ValidationError) -> str:
    """Its message, less the path, as a sentence."""
    return re.sub(r" - at `.*", "", str(error)) + "."


def _fixed_part(design: Design) -> list[object]:
    """A condition's programs may change, or one that lost its last could never get another."""
    conditions = [(condition.name, condition.rules) for condition in design.conditions]
    return [conditions, *(getattr(design, name) for name in FIXED_ONCE_OPEN)]


def _add_wordings(study: OpenStudy) -> None:
    """A new consent text is a new wording, which everyone agrees to before their next game."""
    design = study.design
    texts = {"": design.consent} | {
        one.name: one.consent for one in design.conditions if one.consent
    }
    latest = dict(study.wordings.values_list("condition", "text"))
    for condition, text in texts.items():
        if text.split() != latest.get(condition, "").split():
            study.wordings.create(
                version=study.wordings.count() + 1, condition=condition, text=text
            )
    for condition in design.condition_names:
        between_games = study.members.filter(condition=condition, step__in=["ready", "wait"])
        for member in between_games.exclude(consents__wording=study.wording_for(condition)):
            move(member, "consent")


def set_weights(study: OpenStudy, actor: Actor, weights: Mapping[str, float]) -> None:
    """By the program's name."""
    with changing(study.contest, actor, Action.SET_WEIGHTS, weights=dict(weights)):
        for name, weight in weights.items():
            study.contest.participants.filter(role=Role.PROGRAM, name=name).update(weight=weight)
