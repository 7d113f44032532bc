import secrets
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from bots.engine import BUILT_INS
from contest.formats import FORMATS
from contest.formats.format import Format

# Letters and digits, less those that look alike.
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def new_token() -> str:
    """123 random bits, in a form that can be typed from a printed sheet."""
    groups = ("".join(secrets.choice(UNMISTAKABLE) for _ in range(5)) for _ in range(5))
    return "-".join(groups)


def new_seed() -> int:
    return secrets.randbits(31)


class Stage(models.TextChoices):
    SETUP = "setup", "Setting up"
    PLAYING = "playing", "In play"
    LOCKED = "locked", "Locked"
    REVEALED = "revealed", "Revealed"


class Role(models.TextChoices):
    JUDGE = "judge"
    CONFEDERATE = "confederate"
    PROGRAM = "program"


class Contest(models.Model):
    name = models.CharField(max_length=120)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="contests")
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.SETUP)
    format_key = models.CharField(max_length=20, default="loebner")
    whole_messages = models.BooleanField(default=False)
    # Blank while they are the format's own.
    judge_instructions = models.TextField(blank=True)
    confederate_instructions = models.TextField(blank=True)
    round_seconds = models.PositiveIntegerField(default=300)
    release_delay_ms = models.PositiveIntegerField(default=300)
    self_paced = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    # People arrive by one link and play both roles, in place of a roster and a schedule.
    is_open_study = models.BooleanField(default=False)
    # The projector's link. Blank while there is none.
    watch_token = models.CharField(max_length=32, blank=True, db_index=True)
    seed = models.PositiveIntegerField(default=new_seed)
    # Rises with every change, which is how live pages and sockets learn of it.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        pages = {Stage.SETUP.value: "people", Stage.REVEALED.value: "results"}
        return reverse(pages.get(self.stage, "control-room"), args=[self.pk])

    @property
    def format(self) -> Format:
        return FORMATS[self.format_key]

    def instructions_for(self, role: str) -> str:
        if role == Role.JUDGE:
            return self.judge_instructions or self.format.judge_instructions
        return self.confederate_instructions or self.format.confederate_instructions

    @property
    def has_simulated_people(self) -> bool:
        return self.participants.filter(simulated=True).exists()

    @property
    def is_locked(self) -> bool:
        return self.stage in (Stage.LOCKED, Stage.REVEALED)


class Participant(models.Model):
    """A judge, confederate or program. Whoever holds the token holds the seat."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="participants")
    role = models.CharField(max_length=12, choices=Role)
    name = models.CharField(max_length=80)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    simulated = models.BooleanField(default=False)
    # The built-in bot that the bot host seats here. Blank for those who connect by themselves.
    engine = models.CharField(max_length=32, blank=True)
    settings = models.JSONField(default=dict)
    # Why the bot host could not seat it, for the organiser alone.
    fault = models.TextField(blank=True)
    connected_until = models.DateTimeField(null=True)
    wants_help = models.BooleanField(default=False)
    # A no-show or drop-out. What they had not yet played went to their substitute, or is void.
    has_left = models.BooleanField(default=False)
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaces")
    erased = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("contest", "name", name="one_name_a_contest")]

    def __str__(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.token])

    @property
    def is_connected(self) -> bool:
        return self.connected_until is not None and self.connected_until > timezone.now()

    @property
    def instructions(self) -> list[str]:
        lines = self.contest.instructions_for(self.role).splitlines()
        return [line for line in lines if line.strip()]

    @property
    def engine_label(self) -> str:
        return BUILT_INS[self.engine].label

    @property
    def folder(self) -> Path:
        return Path(settings.DATA_HOME, "entries", str(self.pk))


class Trial(Contest):
    """One conversation with an entry that counts nowhere, held as a contest that no page lists.

    To the entry it is a round like any other. It waits in SETUP, runs in PLAYING, and ends LOCKED.
    """

    class Purpose(models.TextChoices):
        CHAT = "chat"
        CHECK = "check"
        SELECTION = "selection"

    entry = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    purpose = models.CharField(max_length=10, choices=Purpose)
    # Which part of the selection's questions it asks.
    part = models.PositiveIntegerField(default=0)
    conversation = models.CharField(max_length=32, unique=True)
    passed = models.BooleanField(null=True)
    outcome = models.TextField(blank=True)
    # The bot host that is asking the questions, for as long as it keeps saying so.
    examiner = models.CharField(max_length=32, blank=True)
    examined_until = models.DateTimeField(default=timezone.now)


class Appearance(models.Model):
    """A built-in entry in one conversation, for the record. A host that takes over adds another."""

    entry = models.ForeignKey(Participant, models.CASCADE, related_name="appearances")
    conversation = models.CharField(max_length=32, db_index=True)
    in_trial = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    settings = models.JSONField(default=dict)
    replies = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    # The latest failure's cause.
    fault = models.TextField(blank=True)
    tokens_in = models.PositiveBigIntegerField(default=0)
    tokens_out = models.PositiveBigIntegerField(default=0)
    estimated = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.entry} in {self.conversation}"


class AuditEvent(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="audit_events")
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=160)
    action = models.CharField(max_length=40)
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.actor}: {self.action}"

    def particulars(self) -> list[tuple[str, object]]:
        """The details, for reading."""
        return [
            (name.replace("_", " "), ", ".join(map(str, one)) if isinstance(one, list) else one)
            for name, one in self.details.items()
            if one != ""
        ]


class Invitation(models.Model):
    """A one-time link to an organiser's account and, if it names one, to a contest."""

    token = models.CharField(max_length=32, unique=True, default=new_token)
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.contest or 'Parlour'}"

    def get_absolute_url(self) -> str:
        return reverse("welcome", args=[self.token])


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
