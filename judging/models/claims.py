from django.db import models

from contest.models import Participant


class SeatClaim(models.Model):
    """Which server process has a seat's newest socket. Any other must close its own."""

    participant = models.OneToOneField(Participant, models.CASCADE, primary_key=True)
    server = models.CharField(max_length=16, db_index=True)

    def __str__(self) -> str:
        return f"{self.participant} on {self.server}"
