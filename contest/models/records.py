"""What is written down as a contest goes on."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from contest import clock
from contest.models.contests import Contest, Participant, WithFault


class Appearance(WithFault):
    """A built-in entry in one conversation, for the record. A host that takes over adds another."""

    entry = models.ForeignKey(Participant, models.CASCADE, related_name="appearances")
    conversation = models.CharField(max_length=32, db_index=True)
    in_trial = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    settings = models.JSONField(default=dict)
    replies = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    tokens_in = models.PositiveBigIntegerField(default=0)
    tokens_out = models.PositiveBigIntegerField(default=0)
    estimated = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.entry} in {self.conversation}"


class AuditEvent(models.Model):
    """`contest.audit` makes its sentence when it is shown."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="audit_events")
    at = models.DateTimeField(default=clock.now)
    action = models.CharField(max_length=40, db_index=True)
    # Who did it: an organiser, a player, someone who has no row any more, or else Parlour itself.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    player = models.ForeignKey(Participant, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=160, blank=True)
    # The ids of the participants whom it concerns, or the names of those who have been removed.
    about = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.action
