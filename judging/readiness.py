"""Whether a round can start."""

from django.db.models import Q

from contest.models import Participant
from judging.models import Conversation, Round
from judging.steps import owed_verdicts


def hold_ups(round_: Round) -> list[Participant]:
    """Whom it waits for: those who are not connected, then judges who owe a verdict."""
    pairings = round_.pairings.filter(void_reason="")
    partners = Conversation.objects.filter(pairing__in=pairings)
    if round_.contest.format.question != "which":
        # Only humans are ever late, so waiting for this round's alone would say who is in it.
        partners = Conversation.objects.filter(
            pairing__round__contest=round_.contest,
            pairing__round__closed_at=None,
            pairing__void_reason="",
        )
    players = Participant.objects.filter(
        Q(pk__in=pairings.values("judge")) | Q(pk__in=partners.values("partner")), has_left=False
    )
    slow_judges = set(owed_verdicts(players).values_list("judge", flat=True))
    absent = [player for player in players if not player.is_connected]
    return absent + [one for one in players if one.pk in slow_judges and one not in absent]
