"""Who is connected. Only organisers are ever told."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from contest.models import Participant

# Presence lapses unless it is renewed, so a server that dies leaves nobody marked as there.
LEASE = timedelta(seconds=12)
RENEWAL_SECONDS = 4


def record_presence(here: Collection[int], gone: Collection[int]) -> None:
    Participant.objects.filter(pk__in=gone).update(connected_until=None)
    Participant.objects.filter(pk__in=here).update(connected_until=timezone.now() + LEASE)
