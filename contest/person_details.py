"""Changing someone's name or role. Their link stays the same."""

from collections.abc import Sequence

from django.db.models import F

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest, Participant, Role, Stage
from contest.people import check_room, name_problem, names_in

HUMAN_ROLES = (Role.JUDGE, Role.CONFEDERATE)


def rename_participant(player: Participant, actor: Actor, name: str) -> None:
    """The old name is remembered, to be hidden in downloads and erased along with the new."""
    if name == player.name:
        return
    contest = player.contest
    with changing(contest, actor, Action.RENAMED_PLAYER, about=[player], new=name) as event:
        player.refresh_from_db()
        if not player.can_be_renamed:
            raise UserError(f"{player} cannot be renamed any more.")
        old = event.details["old"] = player.name
        if problem := name_problem(name, names_in(contest) - {old.casefold()}):
            raise UserError(problem)
        player.name = name
        player.former_names.append(old)
        player.page_version += 1
        player.save(update_fields=["name", "former_names", "page_version"])
        contest.transcripts.filter(pairing__judge=player).update(judge=name)
        for transcript in contest.transcripts.filter(pairing__conversations__partner=player):
            transcript.dialogues.filter(partner_name=old).update(partner_name=name)


def change_role(contest: Contest, actor: Actor, people: Sequence[Participant], role: Role) -> None:
    """Only before the draw: afterwards a confederate knows what a judge must not."""
    with changing(contest, actor, Action.CHANGED_ROLE, during=Stage.SETUP, about=people, role=role):
        if role not in HUMAN_ROLES or not all(one.is_named_person for one in people):
            raise UserError("Only judges and confederates can change their role.")
        moving = contest.participants.filter(pk__in=[one.pk for one in people]).exclude(role=role)
        if not (count := moving.count()):
            raise UserError(f"That is their role already: {role}.")
        check_room(contest, role, count)
        moving.update(role=role, page_version=F("page_version") + 1)


def split_evenly(contest: Contest, actor: Actor) -> None:
    """For a list that was added in one role: every second person gets the other."""
    people = list(contest.participants.filter(role__in=HUMAN_ROLES))
    lacking = set(HUMAN_ROLES) - {one.role for one in people}
    if len(people) < 2 or not lacking:
        raise UserError("Only a list of people who all have the same role can be split.")
    change_role(contest, actor, people[1::2], lacking.pop())
