"""An open study, whose people arrive by one link and are paired in a lobby."""

import msgspec
from django.db import models
from django.urls import reverse

from contest import clock
from contest.models import Contest, Participant, Role, Rules, Stage, Status, new_token
from contest.prepared import PreparedQuery
from judging.models.design import Design
from judging.models.play import Pairing, Round


class Phase(models.TextChoices):
    """How far a class has come. Any other study stays in the first."""

    GAMES = "games"
    LAST_VERDICTS = "last-verdicts"
    SCORE = "score"
    VOTE = "vote"
    TALLY = "tally"
    ANSWER = "answer"


class OpenStudy(models.Model):
    contest = models.OneToOneField(Contest, models.CASCADE, related_name="open_study")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    is_admitting = models.BooleanField(default=True)
    # A `Design`, and how many times it has been saved.
    document = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=1)
    # The study's file and the design's version at the moment that it opened.
    opened_file = models.TextField(blank=True)
    opened_version = models.PositiveIntegerField(null=True)
    # How many places in the blocks of conditions have been given out.
    assigned = models.PositiveIntegerField(default=0)
    # When a server last looked at the lobby, and since when one has done so without a break.
    watched_at = models.DateTimeField(default=clock.now)
    watched_since = models.DateTimeField(default=clock.now)
    phase = models.CharField(max_length=16, choices=Phase, default=Phase.GAMES)
    # The game that a class is voting on.
    vote_game = models.ForeignKey("Game", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.contest)

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def design(self) -> Design:
        if vars(self).get("_read_from") is not self.document:
            self._design, self._read_from = msgspec.convert(self.document, Design), self.document
        return self._design

    @property
    def has_opened(self) -> bool:
        return self.contest.stage != Stage.SETUP

    @property
    def programs(self) -> models.QuerySet[Participant]:
        """Less those that have been dropped."""
        return self.contest.participants.filter(role=Role.PROGRAM, status=Status.IN)

    def design_at(self, version: int) -> Design:
        earlier = version != self.version and self.earlier_designs.filter(version=version).first()
        return msgspec.convert(earlier.document, Design) if earlier else self.design

    def rules_for(self, condition: str) -> Rules:
        changes = self.design.condition(condition).rules.changes()
        return self.contest.rules.but(**changes) if changes else self.contest.rules

    def wording_for(self, condition: str) -> "Wording":
        has_its_own = self.design.condition(condition).consent
        return _latest_wording.all(self.pk, condition if has_its_own else "")[0]


class EarlierDesign(models.Model):
    """Someone may still be answering its questions."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="earlier_designs")
    version = models.PositiveIntegerField()
    document = models.JSONField()

    def __str__(self) -> str:
        return f"Design {self.version}"


class FormerLink(models.Model):
    """A link that has been replaced. It still leads those who joined back to their seats."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="former_links")
    token = models.CharField(max_length=32, unique=True)

    def __str__(self) -> str:
        return f"A former link of {self.study}"


class Wording(models.Model):
    """A consent text. Never changed: the highest version is the one shown."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="wordings")
    version = models.PositiveIntegerField()
    # Blank for the study's own.
    condition = models.CharField(max_length=80, blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("study", "version", name="one_wording_a_version")]

    def __str__(self) -> str:
        return f"Wording {self.version}"


@PreparedQuery
def _latest_wording(study: int, condition: str) -> models.QuerySet[Wording]:
    return Wording.objects.filter(study=study, condition=condition).order_by("-version")[:1]


class Game(models.Model):
    """A round with one pairing. What is known here is kept from its judge until it is settled."""

    study = models.ForeignKey(OpenStudy, models.CASCADE, related_name="games")
    round = models.OneToOneField(Round, models.CASCADE, related_name="game")
    condition = models.CharField(max_length=80, blank=True)
    # Why it will not count. Settling copies this to the pairing, where a judge would notice it.
    void_code = models.CharField(max_length=20, blank=True)
    # It was stopped before its time, and no verdict is asked for.
    is_cut_short = models.BooleanField(default=False)
    # A partner of either kind left the judge unanswered for too long. A verdict is still asked for.
    ended_in_silence = models.BooleanField(default=False)
    is_settled = models.BooleanField(default=False, db_index=True)
    # A teacher has chosen its judge's reason for the class's closing screen.
    is_reason_picked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Game {self.round.number}"

    @property
    def pairing(self) -> Pairing:
        return self.round.pairings.get()
