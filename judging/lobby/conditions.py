"""Which condition a person belongs to, and which programs play in it."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from bots.errors import UserError
from contest.models import Participant, Role, Status
from contest.prepared import PreparedQuery
from judging.models import OpenStudy
from judging.models.design import Condition


class Assignment(NamedTuple):
    condition: str
    chose_by_link: bool = False


def weights_in(condition: Condition, programs: Iterable[Participant]) -> dict[Participant, float]:
    """Those of the programs that play in it."""
    chosen = condition.programs
    weights = chosen if isinstance(chosen, dict) else {}
    return {p: weights.get(p.name, p.weight) for p in programs if not chosen or p.name in chosen}


@PreparedQuery
def _programs_in(contest: int) -> QuerySet[Participant]:
    return Participant.everyone.filter(contest=contest, role=Role.PROGRAM, status=Status.IN)


def playable_conditions(study: OpenStudy) -> list[str]:
    """Those that still have a program."""
    programs, design = _programs_in.all(study.contest_id), study.design
    return [name for name in design.condition_names if weights_in(design.condition(name), programs)]


def chosen_by_link(study: OpenStudy, query: Mapping[str, str]) -> Assignment | None:
    wanted = query.get(study.design.condition_parameter, "").strip().casefold()
    has_a_choice = study.design.conditions and study.design.condition_parameter
    if not has_a_choice or (not wanted and study.design.assign_at_random):
        return None
    for name in study.design.condition_names:
        if name.casefold() == wanted:
            return Assignment(name, chose_by_link=True)
    raise UserError(
        "This link is not quite right. Check that you have all of it, or ask the organiser."
    )


@transaction.atomic(savepoint=False)
def next_in_blocks(study: OpenStudy) -> Assignment:
    """Each block has one group for every condition, in an order that the seed shuffles."""
    if not study.design.conditions:
        return Assignment("")
    OpenStudy.objects.filter(pk=study.pk).update(assigned=F("assigned") + 1)
    study.refresh_from_db(fields=["assigned"])
    names = playable_conditions(study) or study.design.condition_names
    block, place = divmod((study.assigned - 1) // study.design.group_size, len(names))
    return Assignment(
        Random(f"{study.contest.seed} block {block}").sample(names, len(names))[place]
    )
