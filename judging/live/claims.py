"""Which server holds each seat, and so who is connected. Only organisers are ever told."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from contest.models import Participant
from judging.models import SeatClaim

# Presence lapses unless it is renewed, so a server that dies leaves nobody marked as there.
LEASE = timedelta(seconds=12)
RENEWAL_SECONDS = 4


def claim_seats(
    server: str, arrived: Collection[int], gone: Collection[int], renew: bool
) -> set[int]:
    """Records who came and went, and returns the participants whose seats this server holds."""
    ours = SeatClaim.objects.filter(server=server)
    if gone:
        # Someone who has moved to another server is no longer ours, and is still connected.
        vacated = ours.filter(pk__in=gone)
        Participant.objects.filter(pk__in=vacated.values("pk")).update(connected_until=None)
        vacated.delete()
    if arrived:
        existing = Participant.objects.filter(pk__in=arrived).values_list("pk", flat=True)
        SeatClaim.objects.bulk_create(
            (SeatClaim(participant_id=pk, server=server) for pk in existing),
            update_conflicts=True,
            update_fields=["server"],
            unique_fields=["participant"],
        )
    held = ours.values_list("pk", flat=True)
    if renew or arrived:
        present = Participant.objects.filter(pk__in=held if renew else arrived)
        present.update(connected_until=timezone.now() + LEASE)
    return set(held)
