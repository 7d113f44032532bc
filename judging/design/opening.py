"""Opening a study, once its design can be played."""

from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from bots.errors import UserError
from bots.llm.options import Options
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.contests import move_to_stage
from contest.models import Contest, Participant, Role, Stage, new_token
from judging.design.changes import check_codes
from judging.design.file import check_program_names, create_from_file, read_study_file, text_of
from judging.lobby.conditions import weights_in
from judging.lobby.matching import needed_of_each_kind
from judging.lobby.seating import why_unfit
from judging.models import OpenStudy

CLASS_PRESET = Path(__file__).with_name("class.toml")


@transaction.atomic
def start_class(teacher: User) -> OpenStudy:
    preset = read_study_file(CLASS_PRESET.read_text(encoding="utf-8"), CLASS_PRESET.name)
    study = create_from_file(teacher, preset)
    open_study(study.contest, teacher)
    return study


def open_study(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.OPENED_STUDY, during=Stage.SETUP, seed=contest.seed):
        study = OpenStudy.objects.get(contest=contest)
        design, programs = study.design, list(contest.participants.filter(role=Role.PROGRAM))
        if not programs:
            raise UserError("Add a program first.")
        check_program_names(design, [program.name for program in programs])
        for program in programs:
            _check_model(program)
        for name in design.condition_names:
            own = weights_in(design.condition(name), programs)
            needed = needed_of_each_kind(study.rules_for(name).format)
            if len(own) < needed and not any(program.engine for program in own):
                raise UserError("A game of this format may need two programs at once. Add another.")
        check_codes(design)
        study.opened_file, study.opened_version = text_of(study), study.version
        study.save(update_fields=["opened_file", "opened_version"])
        if design.classroom:
            Contest.objects.filter(pk=contest.pk, watch_token="").update(watch_token=new_token())
        move_to_stage(contest, Stage.PLAYING)


def _check_model(program: Participant) -> None:
    if program.engine == "llm":
        try:
            Options.of(program.settings).resolve(settings.DATA_HOME)
        except UserError as error:
            raise UserError(f"{program} is not set up. {error}") from None
    if why := why_unfit(program):
        raise UserError(why)
