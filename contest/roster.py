"""Checking a list of people against a contest, and adding them all at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db import transaction

from bots.errors import UserError
from contest.changes import Actor
from contest.files.tables import column_key
from contest.models import Contest, Role
from contest.people import MAX_OF_A_ROLE, add_participants, name_problem
from contest.person_details import HUMAN_ROLES
from contest.roster_file import ListedPerson
from contest.roster_layouts import ROLE_WORDS


class CheckedPerson(NamedTuple):
    line: int
    name: str
    role: Role | None
    problem: str = ""
    is_known: bool = False
    """Already in the contest in that role, so that a list can be sent again with more on it."""


def check_roster(
    contest: Contest, people: Sequence[ListedPerson], usual_role: Role | None
) -> list[CheckedPerson]:
    """With no usual role, those who are listed without one even up the judges and confederates."""
    known = {one.name.casefold(): Role(one.role) for one in contest.participants.all()}
    taken, counts = set(known), Counter[str](known.values())
    people = [one._replace(name=" ".join(one.name.split())) for one in people]
    listed = []
    for (line, person, word), role in zip(people, _roles(people, known, usual_role), strict=True):
        if role and known.get(person.casefold()) == role:
            listed.append(CheckedPerson(line, person, role, is_known=True))
            continue
        counts[role or ""] += 1
        problem = name_problem(person, taken)
        if not role:
            problem = f"“{word[:30]}” is not a role. Use judge, confederate or program."
        elif counts[role] > MAX_OF_A_ROLE:
            problem = f"A contest has room for {MAX_OF_A_ROLE} {role}s."
        listed.append(CheckedPerson(line, person, role, problem))
        taken.add(person.casefold())
    return listed


def _roles(
    people: Sequence[ListedPerson], known: dict[str, Role], usual_role: Role | None
) -> Iterator[Role | None]:
    """None for a word that is not a role."""

    def given(person: ListedPerson) -> Role | None:
        if person.role:
            return ROLE_WORDS.get(column_key(person.role))
        return usual_role or known.get(person.name.casefold())

    counts = Counter(({one.name.casefold(): given(one) for one in people} | known).values())
    for person in people:
        if (role := given(person)) is None and not person.role:
            role = min(HUMAN_ROLES, key=lambda role: counts[role])
            counts[role] += 1
        yield role


@transaction.atomic
def add_roster(contest: Contest, actor: Actor, listed: Sequence[CheckedPerson]) -> int:
    """All or none. Returns how many were new."""
    for row in listed:
        if row.problem:
            raise UserError(f"Line {row.line}: {row.problem}")
    new = [row for row in listed if not row.is_known]
    for role in Role:
        if names := [row.name for row in new if row.role == role]:
            add_participants(contest, actor, role, names)
    return len(new)
