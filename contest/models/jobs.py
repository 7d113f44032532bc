from django.conf import settings
from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Long work. The row is the truth; Celery's message only says which row to look at."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    title = models.CharField(max_length=200)
    # With no owner it is the server's own work, which any organiser may watch.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    subject = models.CharField(max_length=80, db_index=True, blank=True)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    share_done = models.FloatField(default=0)
    # What it is doing, then how it ended.
    note = models.TextField(blank=True)
    touched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)
