"""Ways into an organiser's account."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from contest import clock
from contest.models.contests import Contest
from contest.models.tokens import new_token


class Invitation(models.Model):
    """A one-time link to an organiser's account and, if it names one, to a contest."""

    token = models.CharField(max_length=32, unique=True, default=new_token)
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.contest or 'Parlour'}"

    def get_absolute_url(self) -> str:
        return reverse("welcome", args=[self.token])


class ApiToken(models.Model):
    """Lets a script act as its organiser. See `contest.api_tokens`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    # Blank until its secret has been shown.
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    created_at = models.DateTimeField(default=clock.now)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
