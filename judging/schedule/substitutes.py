"""Someone has not come, has to go, or turns up after all."""

from django.db.models import QuerySet

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Participant, Stage, Status
from contest.people import check_names
from judging.models import VoidCode, counts
from judging.rounds.voiding import end_empty_rounds, pairings_of
from judging.schedule.handover import Handover, hand_over


def possible_substitutes(absentee: Participant) -> QuerySet[Participant]:
    others = absentee.contest.participants.exclude(pk=absentee.pk)
    return others.filter(role=absentee.role, status=Status.IN)


def substitute(absentee: Participant, actor: Actor, who: Participant | str) -> Handover:
    """`who` is in the contest already, or is a newcomer's name. It also follows `drop_out`."""
    contest = absentee.contest
    with changing(contest, actor, Action.SEATED_SUBSTITUTE, during=Stage.PLAYING) as event:
        absentee.refresh_from_db()
        if not absentee.is_named_person:
            raise UserError("Only a judge or a confederate can have a substitute.")
        if absentee.replaced_by_id:
            raise UserError(f"{absentee} already has a substitute.")
        player = _find_or_add(absentee, who) if isinstance(who, str) else who
        if not possible_substitutes(absentee).filter(pk=player.pk).exists():
            raise UserError(f"{player} cannot step in. Choose a {absentee.role}, or someone new.")
        event.about = [player.pk, absentee.pk]
        _mark_as_gone(absentee, replaced_by=player)
        return hand_over(absentee, player)


def _find_or_add(absentee: Participant, name: str) -> Participant:
    contest = absentee.contest
    for known in contest.participants.all():
        if known.name.casefold() == name.casefold():
            return known
    check_names(contest, [name])
    return contest.participants.create(role=absentee.role, name=name)


def drop_out(absentee: Participant, actor: Actor) -> None:
    """With nobody to step in, what they have not played is void."""
    contest = absentee.contest
    with changing(contest, actor, Action.DROPPED_PLAYER, during=Stage.PLAYING, about=[absentee]):
        unplayed = pairings_of(absentee).filter(counts(), round__started_at=None)
        unplayed.update(void_code=VoidCode.DROPPED_OUT)
        end_empty_rounds(contest)
        _mark_as_gone(absentee)


def bring_back(player: Participant, actor: Actor) -> Handover:
    """Undoes `drop_out`."""
    with changing(player.contest, actor, Action.BROUGHT_BACK, during=Stage.PLAYING, about=[player]):
        dropped = Participant.objects.filter(pk=player.pk, status=Status.LEFT, replaced_by=None)
        if not dropped.update(status=Status.IN):
            raise UserError("Only someone who has left with no substitute can be brought back.")
        return hand_over(player, player)


def _mark_as_gone(absentee: Participant, **changes: Participant) -> None:
    row = Participant.objects.filter(pk=absentee.pk)
    row.update(wants_help=False, **changes)
    row.filter(status=Status.IN).update(status=Status.LEFT)
