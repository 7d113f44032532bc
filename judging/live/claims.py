from collections.abc import Collection

from contest.models import Participant
from judging.models import SeatClaim
from judging.presence import record_presence


def claim_seats(
    server: str, arrived: Collection[int], gone: Collection[int], renew: bool
) -> set[int]:
    """Records who came and went, and returns the participants whose seats this server holds."""
    ours = SeatClaim.objects.filter(server=server)
    if gone:
        # Someone who has moved to another server is still connected.
        record_presence([], list(ours.filter(pk__in=gone).values_list("pk", flat=True)))
        ours.filter(pk__in=gone).delete()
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
        record_presence(held if renew else arrived, [])
    return set(held)
