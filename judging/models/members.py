"""The people in an open study."""

from django.db import models

from contest import clock
from contest.models import Participant
from judging.models.study import Game, OpenStudy, Wording

MAX_ID_CHARS = 64


class Ending(models.TextChoices):
    FINISHED = "finished", "Finished"
    STRANDED = "stranded", "Stranded"
    LEFT = "left", "Left"
    IDLE = "idle", "Dropped as idle"
    REMOVED = "removed", "Removed"


OWED_IN_FULL = (Ending.FINISHED, Ending.STRANDED)


def payment_for(ending: str, has_begun: bool) -> str:
    if not ending:
        return "not yet"
    if ending in OWED_IN_FULL:
        return "in full"
    return "in part" if has_begun and ending != Ending.REMOVED else "nothing"


class Member(models.Model):
    """How far one person has come. Their Participant judges in some games and hides in others."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="members")
    participant = models.OneToOneField(Participant, models.CASCADE, related_name="member")
    recruitment_id = models.CharField(max_length=MAX_ID_CHARS, blank=True)
    # It outlives the id, so that erasure does not let anyone take part twice.
    recruitment_digest = models.CharField(max_length=64, blank=True)
    prolific_session_id = models.CharField(max_length=MAX_ID_CHARS, blank=True)
    joined_at = models.DateTimeField(default=clock.now)
    condition = models.CharField(max_length=80, blank=True)
    # Their link chose it, and not the random blocks.
    chose_by_link = models.BooleanField(default=False)
    # Those of their link that the design records.
    parameters = models.JSONField(default=dict)
    # A `bots.protocol.Step`, when it began, and whether they have been warned of idling in it.
    step = models.CharField(max_length=10, default="ready")
    since = models.DateTimeField(default=clock.now)
    is_warned = models.BooleanField(default=False)
    # Which questions, while the step is "questions": a `When`.
    asking = models.CharField(max_length=10, default="end")
    # Their latest, which they are still in while the step is "chat" or "verdict".
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="players")
    games_begun = models.PositiveSmallIntegerField(default=0)
    games_as_judge = models.PositiveSmallIntegerField(default=0)
    # Those that they got out of by a report, each of which is made up for by another.
    games_given_up = models.PositiveSmallIntegerField(default=0)
    ending = models.CharField(max_length=8, choices=Ending, blank=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["ending", "study"])]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "recruitment_digest"],
                condition=~models.Q(recruitment_digest=""),
                name="one_participation_an_id",
            )
        ]

    def __str__(self) -> str:
        return str(self.participant)

    def get_absolute_url(self) -> str:
        return self.participant.get_absolute_url()

    @property
    def games_due(self) -> int:
        return self.study.design.games + self.games_given_up

    @property
    def wording(self) -> Wording:
        return self.study.wording_for(self.condition)

    @property
    def is_judging(self) -> bool:
        """In their latest game."""
        return self.participant.pairings.filter(round__game=self.game_id or 0).exists()

    @property
    def payment_owed(self) -> str:
        """A partner who walks out costs nobody their pay: the game is still one of theirs."""
        return payment_for(self.ending, has_begun=self.games_begun > 0)

    @property
    def minutes_spent(self) -> float | None:
        """From consent to the end of their last game, waiting included."""
        if self.ended_at is None:
            return None
        # Two servers' clocks may differ.
        return round(max(0, (self.ended_at - self.joined_at).total_seconds()) / 60, 1)


class Consent(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="consents")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="consents")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("member", "wording", name="one_consent_a_wording")]

    def __str__(self) -> str:
        return f"{self.member}, {self.wording}"


class Response(models.Model):
    """An answer, with what the question said and required at the time. Blanks are kept too."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="responses")
    # Set for a question that is asked after each game.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="responses")
    name = models.CharField(max_length=40, blank=True)
    wording = models.TextField()
    # Text, a number, or a list of the options ticked.
    value = models.JSONField()
    # The number itself, or the place on a scale, counted from 1.
    number = models.FloatField(null=True)
    fails_check = models.BooleanField(default=False)
    excludes = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return "; ".join(self.value) if isinstance(self.value, list) else str(self.value)


class AbuseReport(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="reports")
    reporter = models.ForeignKey(Member, models.CASCADE, related_name="reports")
    text = models.TextField(blank=True)
    is_handled = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.reporter} on {self.game}"


class Vote(models.Model):
    """A student's guess about a game that the class was shown. It counts in no result."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="votes")
    member = models.ForeignKey(Member, models.CASCADE, related_name="votes")
    # Who is taken for human: a `Side`, "both" or "neither". A lone pane is left.
    choice = models.CharField(max_length=8)

    class Meta:
        constraints = [models.UniqueConstraint("game", "member", name="one_vote_a_game")]

    def __str__(self) -> str:
        return f"{self.member} on {self.game}"


class Arrival(models.Model):
    """A recent join, for the rate limit. It names no person, and holds no readable address."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="arrivals")
    address_digest = models.CharField(max_length=64)
    at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return f"Arrival at {self.at}"
