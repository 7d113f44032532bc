from django.db import models
from django.urls import reverse
from django.utils import timezone

from contest.models import Contest, new_token


class Publication(models.Model):
    """While this row exists, whoever has its address can read the contest's public results."""

    contest = models.OneToOneField(Contest, models.CASCADE, related_name="publication")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    published_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Results of {self.contest}"

    def get_absolute_url(self) -> str:
        return reverse("public-results", args=[self.token])
