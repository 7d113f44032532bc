"""Playing a void pairing again, and finding a round for a pairing that needs another."""

import secrets
from collections.abc import Mapping

from django.db.models import F, Q

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest, Participant, Stage
from judging.models import Conversation, Pairing, Round, counts
from judging.rounds.seating import seat_at_tables


def replay_pairing(pairing: Pairing, actor: Actor) -> Round:
    """The same players, or their substitutes, meet in another round, on freshly tossed sides."""
    contest = pairing.contest
    with changing(contest, actor, Action.ADDED_REPLAY, during=Stage.PLAYING) as event:
        if not Pairing.objects.filter(pk=pairing.pk, replay=None).exclude(counts()).exists():
            raise UserError("Only a void pairing can be replayed, and only once.")
        players = players_now(pairing, contest.participants.in_bulk())
        if obstacle := why_unplayable(players):
            raise UserError(f"It cannot be played again: {obstacle}.")
        round_ = seat_in_another_round(contest, players, replay_of=pairing.pk)
        event.about = [players[0].pk]
        event.details.update(round=round_.number, of_round=pairing.round.number)
    return round_


def seated_ids(pairing: Pairing) -> list[int]:
    """Its judge, then its partners."""
    return [pairing.judge_id, *sorted(pane.partner_id for pane in pairing.conversations.all())]


def players_now(pairing: Pairing, people: Mapping[int, Participant]) -> list[Participant]:
    """Those of `seated_ids`, or whoever has taken their places."""

    def whoever_plays_for(pk: int) -> Participant:
        substitute = people[pk].replaced_by_id
        return whoever_plays_for(substitute) if substitute else people[pk]

    return [whoever_plays_for(pk) for pk in seated_ids(pairing)]


def why_unplayable(players: list[Participant]) -> str:
    """Blank if they can share a table."""
    for player in players:
        if player.has_left:
            return f"{player} has left with no substitute"
        if players.count(player) > 1:
            return f"{player} would be on both sides"
    return ""


def seat_in_another_round(
    contest: Contest, players: list[Participant], replay_of: int | None
) -> Round:
    is_kind_known = contest.format.question == "which"
    round_ = _free_round(contest, players) if is_kind_known else _round_at_random(contest)
    seat_at_tables([(round_, players[0], players[1:])])
    round_.pairings.filter(judge=players[0]).update(replay_of=replay_of)
    return round_


def _free_round(contest: Contest, players: list[Participant]) -> Round:
    """The first to come that they all sit out, or else a new one at the end."""
    as_judge = Pairing.objects.filter(judge__in=players).values("round")
    as_partner = Conversation.objects.filter(partner__in=players).values("pairing__round")
    free = contest.rounds.filter(~Q(pk__in=as_judge), ~Q(pk__in=as_partner), started_at=None)
    return free.first() or _new_round(contest, contest.rounds.count() + 1)


def _round_at_random(contest: Contest) -> Round:
    """Mishaps befall humans more than programs, so a judge must not know which round is added."""
    count = contest.rounds.count()
    coming = contest.rounds.filter(started_at=None).values_list("number", flat=True)
    number = secrets.choice([*coming, count + 1])
    # Out of the way and back, since two rounds may not share a number even for a moment.
    contest.rounds.filter(number__gte=number).update(number=F("number") + count + 1)
    contest.rounds.filter(number__gte=number).update(number=F("number") - count)
    return _new_round(contest, number)


def _new_round(contest: Contest, number: int) -> Round:
    return contest.rounds.create(number=number, rules=contest.rules)
