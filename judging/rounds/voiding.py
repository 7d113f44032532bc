"""Setting a pairing aside."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Contest, Participant, Stage
from judging.models import Pairing, Round, VoidCode, counts
from judging.rounds.pacing import stop_clock


def pairings_of(player: Participant) -> QuerySet[Pairing]:
    """On either side of the table."""
    sat_in = Q(judge=player) | Q(pk__in=player.conversations.values("pairing"))
    return Pairing.objects.filter(sat_in, round__contest=player.contest_id)


def void_pairing(pairing: Pairing, actor: Actor, reason: str) -> None:
    """It counts nowhere, and stops if it is running. The players are never told the reason."""
    contest = pairing.contest
    with changing(
        contest, actor, Action.VOIDED_PAIRING, during=Stage.PLAYING, note=reason
    ) as event:
        event.about = [pairing.judge_id]
        event.details.update(round=pairing.round.number, pairing=pairing.pk)
        if not reason.strip():
            raise UserError("Give a reason, for the record.")
        counting = Pairing.objects.filter(counts(), pk=pairing.pk)
        if not counting.update(void_code=VoidCode.BY_ORGANISER, void_note=reason):
            raise UserError(f"That {contest.kind.pairing_noun} is void already.")
        end_empty_rounds(contest)


def end_empty_rounds(contest: Contest) -> None:
    """Nobody should have to sit through a round in which every pairing is void."""
    counting = Pairing.objects.filter(counts(), round=OuterRef("pk"))
    empty = contest.rounds.filter(~Exists(counting), closed_at=None)
    stop_clock(empty)
    now = clock.now()
    empty.filter(started_at=None).update(started_at=now, ends_at=now, closed_at=now)


def rounds_begun(contest: Contest) -> QuerySet[Round]:
    """Not those that were skipped for being empty, which closed in the moment that they started."""
    skipped = Q(closed_at__isnull=False, closed_at=F("started_at"))
    return contest.rounds.filter(~skipped, started_at__isnull=False)
