"""Who takes part, and their private links."""

import shutil
from collections.abc import Sequence
from itertools import count

from django.db import transaction

from bots.errors import UserError
from bots.teletype import UNTYPABLE
from contest.changes import changing
from contest.models import Contest, Participant, Role, Stage, new_token

MAX_OF_A_ROLE = 100
MAX_NAME_CHARS = 80


def add_participants(
    contest: Contest,
    actor: object,
    role: Role,
    names: Sequence[str],
    *,
    engine: str = "",
    simulated: bool = False,
) -> list[Participant]:
    with changing(contest, actor, f"added {role}s", during=Stage.SETUP, names=list(names)):
        if contest.is_open_study and role != Role.PROGRAM:
            raise UserError("People join an open study by its link.")
        if contest.participants.filter(role=role).count() + len(names) > MAX_OF_A_ROLE:
            raise UserError(f"A contest has room for {MAX_OF_A_ROLE} {role}s.")
        check_names(contest, names)
        return Participant.objects.bulk_create(
            Participant(contest=contest, role=role, name=name, engine=engine, simulated=simulated)
            for name in names
        )


def names_in(contest: Contest) -> set[str]:
    """Without case, since names that differ only in that would be taken for each other."""
    return {name.casefold() for name in contest.participants.values_list("name", flat=True)}


def name_problem(name: str, taken: set[str]) -> str:
    """Blank if there is none."""
    if not name:
        return "The name is missing."
    if len(name) > MAX_NAME_CHARS:
        return f"“{name[:30]}…” is over {MAX_NAME_CHARS} characters. Shorten it."
    if UNTYPABLE.search(name):
        return "The name has control characters in it."
    if name.casefold() in taken:
        return f"“{name}” would be in the contest twice. Use another name."
    return ""


def check_names(contest: Contest, names: Sequence[str]) -> None:
    taken = names_in(contest)
    for name in names:
        if problem := name_problem(name, taken):
            raise UserError(problem)
        taken.add(name.casefold())


def unused_name(contest: Contest, stem: str) -> str:
    taken = names_in(contest)
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def remove_participant(participant: Participant, actor: object) -> None:
    name = participant.name
    with changing(participant.contest, actor, "removed", during=Stage.SETUP, name=name):
        folder = participant.folder
        participant.delete()
        transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def replace_link(participant: Participant, actor: object) -> None:
    """The old link stops working, also on a socket that is open."""
    with changing(participant.contest, actor, "replaced a link", name=participant.name):
        participant.token = new_token()
        participant.save(update_fields=["token"])


def pseudonyms(contest: Contest) -> dict[int, str]:
    """By participant id: "Judge 1", "Confederate 2". Programs keep their names."""
    names = {}
    seen = dict.fromkeys(Role.values, 0)
    for participant in contest.participants.all():
        seen[participant.role] += 1
        # In an open study, people are known by number from the start.
        if participant.role != Role.PROGRAM and not contest.is_open_study:
            participant.name = f"{participant.get_role_display()} {seen[participant.role]}"
        names[participant.pk] = str(participant)
    return names
