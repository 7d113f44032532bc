import secrets

from django.db import models
from django.utils import timezone

from contest.models import Contest, Participant

ERASED = "A person’s data was erased."
"""The reason on every pairing that an erased person sat in."""


def new_conversation_key() -> str:
    return secrets.token_hex(8)


class Side(models.TextChoices):
    LEFT = "left"
    RIGHT = "right"


class Author(models.IntegerChoices):
    JUDGE = 0
    PARTNER = 1


class Round(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(null=True)
    # When typing stops. The round closes a moment later, once keys in flight have come in.
    ends_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    # When a server last saw it running. Null before and after, so it marks the running rounds.
    watched_at = models.DateTimeField(null=True, db_index=True)
    # Set only during a pause, for which `ends_at` is moved up to the moment that it began.
    time_left = models.DurationField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("contest", "number", name="one_round_a_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def is_running(self) -> bool:
        return self.watched_at is not None

    @property
    def is_paused(self) -> bool:
        return self.time_left is not None


class Pairing(models.Model):
    """What one judge faces in one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="pairings")
    judge = models.ForeignKey(Participant, models.RESTRICT, related_name="pairings")
    # Why it counts nowhere. Blank for a pairing that counts.
    void_reason = models.TextField(blank=True)
    replay_of = models.OneToOneField("self", models.SET_NULL, null=True, related_name="replay")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.round}, {self.judge}"


class Conversation(models.Model):
    """One pane. A judge learns its key and side, and never its row id or partner."""

    pairing = models.ForeignKey(Pairing, models.CASCADE, related_name="conversations")
    partner = models.ForeignKey(Participant, models.RESTRICT, related_name="conversations")
    side = models.CharField(max_length=5, choices=Side)
    key = models.CharField(max_length=32, unique=True, default=new_conversation_key)

    class Meta:
        constraints = [models.UniqueConstraint("pairing", "side", name="one_partner_a_side")]

    def __str__(self) -> str:
        return f"{self.pairing}, {self.side}"


class Edit(models.Model):
    """One change to a line, or its end, exactly as it was sent. Times are Unix milliseconds."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="edits", db_index=False
    )
    author = models.PositiveSmallIntegerField(choices=Author)
    seq = models.PositiveIntegerField()
    at = models.PositiveIntegerField()
    deleted = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    ends_line = models.BooleanField()
    # By the sender's clock; the same moment by the server's clock; when it reached the server.
    sent_ms = models.BigIntegerField()
    typed_ms = models.BigIntegerField()
    received_ms = models.BigIntegerField()
    # It came after the round: kept for the record, and never shown to the other party.
    late = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint("conversation", "author", "seq", name="one_edit_a_number")
        ]

    def __str__(self) -> str:
        return f"Edit {self.seq}"


class Decision(models.Model):
    """Never changed: the highest version counts."""

    version = models.PositiveIntegerField()
    # The organiser who entered it from paper or as a correction, and why. Blank for the judge.
    entered_by = models.CharField(max_length=160, blank=True)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Verdict(Decision):
    pairing = models.ForeignKey(Pairing, models.CASCADE, related_name="verdicts")
    # The sides taken for a human, which some formats allow to be both or none. A lone pane is left.
    human_sides = models.JSONField()
    # The judge's chance of being right, from 50 to 100.
    confidence = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("pairing", "version", name="one_verdict_a_version")]

    def __str__(self) -> str:
        return f"Verdict on {self.pairing}"


class Ballot(Decision):
    judge = models.ForeignKey(Participant, models.RESTRICT, related_name="ballots")
    # The keys of all the judge's conversations, the most human first.
    order = models.JSONField()
    # Where the format asks for a cut: how many, from the top, the judge took for humans.
    humans = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("judge", "version", name="one_ballot_a_version")]

    def __str__(self) -> str:
        return f"Ballot of {self.judge}"
