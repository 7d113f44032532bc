"""Whether a round can start, and starting those that need no organiser."""

from collections.abc import Iterable
from contextlib import suppress

from bots.errors import UserError
from contest.models import Contest, Participant, Role, Stage
from judging.models import Pairing, Round, counts
from judging.rounds.pacing import current_round, start_round
from judging.rounds.steps import owed_verdicts


def hold_ups(
    contest: Contest, round_: Round, everyone: Iterable[Participant] | None = None
) -> list[Participant]:
    """Whom it waits for: those who are not connected, then judges who owe a verdict.

    `everyone` is the contest's participants, if they have been read already.
    """
    own = Pairing.objects.filter(counts(), round=round_).order_by()
    awaited = own
    if round_.rules.format.question != "which":
        # Only humans are ever late, so waiting for this round's alone would say who is in it.
        awaited = Pairing.objects.filter(counts(), round__contest=contest, round__closed_at=None)
    partners = awaited.order_by().values_list("conversations__partner", flat=True).distinct()
    seated = {*own.values_list("judge", flat=True), *partners}
    players = [
        player
        for player in everyone or contest.participants.all()
        if player.pk in seated and not player.has_left
    ]
    judges = [player for player in players if player.role == Role.JUDGE and player.is_connected]
    slow = set(owed_verdicts(judges).values_list("judge", flat=True))
    absent = [player for player in players if not player.is_connected]
    return absent + [judge for judge in judges if judge.pk in slow]


def start_ready_rounds(contest_ids: Iterable[int]) -> None:
    for contest in Contest.objects.filter(pk__in=contest_ids, self_paced=True, stage=Stage.PLAYING):
        round_ = current_round(contest)
        if round_ and not round_.started_at and not hold_ups(contest, round_):
            with suppress(UserError):
                start_round(contest, round_.number, None)
