"""The names that Parlour knows, and so can hide in what people typed."""

from contest.models import Contest, Role
from contest.names import SHORTEST_ID, NameFinder
from judging.models import Member


def names_in_contest(contest: Contest) -> NameFinder:
    """Its people and organisers, and the recruitment ids that people paste into a chat."""
    people = contest.participants.exclude(role=Role.PROGRAM).filter(simulated=False)
    organisers = contest.organisers.values_list("username", "first_name", "last_name")
    ids = Member.objects.filter(participant__contest=contest).values_list("recruitment_id")
    names = [one for now, old in people.values_list("name", "former_names") for one in (now, *old)]
    return NameFinder(
        [*names, *(name for row in organisers for name in row)],
        literal=[one for (one,) in ids if len(one) >= SHORTEST_ID],
    )
