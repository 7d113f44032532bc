"""What those in an open study should be doing now. A person's step is kept on their `Member`."""

from collections.abc import Collection
from typing import Any, cast

from bots.protocol import State, Step
from contest.models import Participant
from judging.models import Member
from judging.rounds import steps


def states_of(participants: Collection[Participant]) -> dict[int, State]:
    members = Member.objects.filter(participant__in=[one.pk for one in participants])
    rows = members.values_list("participant", "step", "games_begun", "is_warned", named=True)
    states = {row.participant: state_of_member(row) for row in rows}
    programs = [one for one in participants if one.pk not in states]
    states |= steps.states_of(programs)
    for program in programs:
        # Another game may come until the study is locked.
        if states[program.pk].step == "done" and not program.contest.is_locked:
            states[program.pk] = State("wait", None)
    return states


def state_of_member(member: Any) -> State:
    """Of a `Member`, or its row. Their own count of games, which says nothing about the others."""
    return State(cast(Step, member.step), member.games_begun, member.is_warned)


def rounds_being_played(people: Collection[int]) -> dict[int, int | None]:
    """By id, for those who are in an open study. A game that they leave goes on without them."""
    rows = Member.objects.filter(participant__in=people).values_list(
        "participant", "step", "game__round"
    )
    return {pk: round_id if step == "chat" else None for pk, step, round_id in rows}
