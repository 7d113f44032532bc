"""A contest, its rules, and who takes part in it."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from bots.engine import BUILT_INS
from bots.faults import describe_fault
from contest.formats import FORMATS
from contest.formats.format import Format
from contest.kinds import KINDS, SCHEDULE, Kind
from contest.models.tokens import new_seed, new_token
from contest.prepared import PreparedQuery


class Stage(models.TextChoices):
    SETUP = "setup", "Setting up"
    PLAYING = "playing", "In play"
    LOCKED = "locked", "Locked"
    REVEALED = "revealed", "Revealed"


class Role(models.TextChoices):
    JUDGE = "judge"
    CONFEDERATE = "confederate"
    PROGRAM = "program"


class Rules(models.Model):
    """How a round is played. Never changed, so that a round keeps those that it was played by."""

    format_key = models.CharField(max_length=20, default="loebner")
    whole_messages = models.BooleanField(default=False)
    round_seconds = models.PositiveIntegerField(default=300)
    release_delay_ms = models.PositiveIntegerField(default=300)
    # Blank while they are the format's own.
    judge_instructions = models.TextField(blank=True)
    confederate_instructions = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.format.label

    @property
    def format(self) -> Format:
        return FORMATS[self.format_key]

    def instructions_for(self, role: str) -> str:
        if role == Role.JUDGE:
            return self.judge_instructions or self.format.judge_instructions
        return self.confederate_instructions or self.format.confederate_instructions

    def points_for(self, role: str) -> list[str]:
        return [line for line in self.instructions_for(role).splitlines() if line.strip()]

    def values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in self._meta.concrete_fields[1:]}

    def but(self, **changes: Any) -> "Rules":
        """The stored row that has these values, with these changes."""
        values = self.values() | changes
        return Rules.objects.filter(**values).first() or Rules.objects.create(**values)


class Contest(models.Model):
    """What organisers own: players, rounds and results. An open study has one too."""

    name = models.CharField(max_length=120)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="contests")
    kind_key = models.CharField(max_length=10, default=SCHEDULE.key)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.SETUP)
    rules = models.ForeignKey(Rules, models.PROTECT, related_name="contests")
    self_paced = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    # The projector's link. Blank while there is none.
    watch_token = models.CharField(max_length=32, blank=True, db_index=True)
    seed = models.PositiveIntegerField(default=new_seed)
    # Rises with every change, which is how live pages and sockets learn of it.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        pages = {Stage.SETUP.value: self.kind.first_page, Stage.REVEALED.value: "results"}
        return reverse(pages.get(self.stage, "control-room"), args=[self.pk])

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_key]

    @property
    def format(self) -> Format:
        return self.rules.format

    @property
    def has_simulated_people(self) -> bool:
        return _simulated_people.count(self.pk) > 0

    @property
    def is_locked(self) -> bool:
        return self.stage in (Stage.LOCKED, Stage.REVEALED)


class Status(models.TextChoices):
    IN = "in"
    # A no-show or drop-out. What they had not yet played went to their substitute, or is void.
    LEFT = "left"
    ERASED = "erased"
    # An entrant who did not get through the selection round.
    ELIMINATED = "eliminated"
    # A finalist who was removed. The row stays for the selection's ranking.
    REMOVED = "removed"
    # The judge's seat of one trial.
    EXAMINER = "examiner"


TAKING_PART = [Status.IN, Status.LEFT, Status.ERASED]


class TakingPart(models.Manager["Participant"]):
    def get_queryset(self) -> models.QuerySet["Participant"]:
        return super().get_queryset().filter(status__in=TAKING_PART)


class WithFault(models.Model):
    """Why a built-in entry last failed, as a `FaultCode` and a note. For the organiser alone."""

    fault = models.CharField(max_length=20, blank=True)
    fault_note = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def fault_text(self) -> str:
        return describe_fault(self.fault, self.fault_note)


class Participant(WithFault):
    """A judge, confederate or program. Whoever holds the token holds the seat."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="participants")
    role = models.CharField(max_length=12, choices=Role)
    name = models.CharField(max_length=80)
    former_names = models.JSONField(default=list)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # Unlike the id, name and token, it means the same person in every backup.
    key = models.CharField(max_length=32, db_index=True, default=new_token)
    simulated = models.BooleanField(default=False)
    # The built-in bot that the bot host seats here. Blank for those who connect by themselves.
    engine = models.CharField(max_length=32, blank=True)
    settings = models.JSONField(default=dict)
    # It keeps failing, so an open study gives it no games.
    is_resting = models.BooleanField(default=False)
    # A program's share of an open study's games.
    weight = models.FloatField(default=1)
    status = models.CharField(max_length=10, choices=Status, default=Status.IN)
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaces")
    # The server process that has the seat's newest socket. Any other must close its own.
    server = models.CharField(max_length=16, blank=True, db_index=True)
    connected_until = models.DateTimeField(null=True, db_index=True)
    wants_help = models.BooleanField(default=False)
    # Rises with any change to their name, role or rules, so that an open page loads itself again.
    page_version = models.PositiveIntegerField(default=0)

    # The default, so that no schedule, list or result can take in the others by mistake.
    objects = TakingPart()
    everyone = models.Manager["Participant"]()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["contest", "name"],
                condition=models.Q(status__in=TAKING_PART),
                name="one_name_a_player",
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.token])

    @property
    def is_connected(self) -> bool:
        return self.connected_until is not None

    @property
    def has_left(self) -> bool:
        return self.status in (Status.LEFT, Status.ERASED)

    @property
    def erased(self) -> bool:
        return self.status == Status.ERASED

    @property
    def is_named_person(self) -> bool:
        """Someone whom the organiser added, under what is likely to be their real name."""
        return self.role != Role.PROGRAM and self.role in self.contest.kind.listed_roles

    @property
    def can_be_renamed(self) -> bool:
        """Not a program that is in play: results are compared across contests by its name."""
        if self.role == Role.PROGRAM:
            return self.contest.stage == Stage.SETUP
        return self.is_named_person and not self.erased and self.contest.kind.is_played_here

    @property
    def instructions(self) -> list[str]:
        return self.contest.rules.points_for(self.role)

    @property
    def engine_label(self) -> str:
        return BUILT_INS[self.engine].label

    @property
    def folder(self) -> Path:
        return Path(settings.DATA_HOME, "entries", str(self.pk))


@PreparedQuery
def _simulated_people(contest: int) -> models.QuerySet[Participant]:
    return Participant.objects.filter(contest=contest, simulated=True)
