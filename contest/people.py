"""Who takes part, and their private links."""

import shutil
from collections.abc import Sequence
from itertools import count

from django.db import transaction

from bots.errors import UserError
from bots.teletype import UNTYPABLE
from contest.audit.actions import Action
from contest.changes import Actor, changing, why_not_now
from contest.models import Contest, Participant, Role, Stage, Status, new_token

MAX_OF_A_ROLE = 100
MAX_NAME_CHARS = 80


def add_participants(
    contest: Contest,
    actor: Actor,
    role: Role,
    names: Sequence[str],
    *,
    engine: str = "",
    simulated: bool = False,
) -> list[Participant]:
    with changing(contest, actor, Action.ADDED, role=role) as event:
        if contest.stage not in contest.kind.adding_stages:
            raise UserError(why_not_now(contest))
        if role not in contest.kind.listed_roles:
            raise UserError("People join an open study by its link.")
        check_room(contest, role, len(names))
        check_names(contest, names)
        added = Participant.objects.bulk_create(
            Participant(contest=contest, role=role, name=name, engine=engine, simulated=simulated)
            for name in names
        )
        event.about = [one.pk for one in added]
    return added


def check_room(contest: Contest, role: Role, newcomers: int) -> None:
    if contest.participants.filter(role=role).count() + newcomers > MAX_OF_A_ROLE:
        raise UserError(f"A {contest.kind.noun} has room for {MAX_OF_A_ROLE} {role}s.")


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
        return f"“{name}” would be on the list twice. Use another name."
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


def remove_participant(participant: Participant, actor: Actor) -> None:
    with changing(participant.contest, actor, Action.REMOVED, during=Stage.SETUP) as event:
        event.about = [str(participant)]
        finalists = Participant.objects.filter(contest__selection__is_decided=True)
        if finalists.filter(pk=participant.pk, answers__isnull=False).exists():
            participant.status, participant.token = Status.REMOVED, new_token()
            participant.save(update_fields=["status", "token"])
            _delete_files(participant)
        else:
            delete_participant(participant)


def delete_participant(participant: Participant) -> None:
    """The audit log keeps their name in place of their id. The contest's row is held."""
    events, name = participant.contest.audit_events, str(participant)
    events.filter(player=participant).update(actor_name=name)
    for pk, about in events.values_list("pk", "about"):
        if participant.pk in about:
            events.filter(pk=pk).update(about=[name if n == participant.pk else n for n in about])
    _delete_files(participant)
    participant.delete()


def _delete_files(participant: Participant) -> None:
    folder = participant.folder
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))


def replace_link(participant: Participant, actor: Actor) -> None:
    """The old link stops working, also on a socket that is open."""
    with changing(participant.contest, actor, Action.REPLACED_LINK, about=[participant]):
        participant.token = new_token()
        participant.save(update_fields=["token"])


def pseudonyms(contest: Contest) -> dict[int, str]:
    """By participant id: "Judge 1", "Confederate 2". Programs keep their names."""
    names = {}
    seen = dict.fromkeys(Role.values, 0)
    for participant in contest.participants.all():
        seen[participant.role] += 1
        if participant.is_named_person:
            participant.name = f"{participant.get_role_display()} {seen[participant.role]}"
        names[participant.pk] = str(participant)
    return names
