from datetime import datetime, timedelta
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from analysis.models.codebook import Feature
from analysis.models.questions import VERDICT_WORDING, VERDICTS, Question, Scale, Unit
from analysis.models.transcripts import Dialogue
from contest import clock
from contest.models import new_seed


class Study(models.Model):
    class Stage(models.TextChoices):
        DRAFT = "draft"
        TAGGING = "tagging"
        CLOSED = "closed"

    class Origin(models.TextChoices):
        TAGGED = "tagged"
        # Labels that came with a data set. Where its raters differ from dialogue to dialogue,
        # an annotator here is a slot, "each line's third label", and no person.
        LABELS = "labels"
        SLOTS = "slots"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=120)
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.DRAFT)
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.TAGGED)
    unit = models.CharField(max_length=8, choices=Unit, default=Unit.LINE)
    question = models.CharField(max_length=8, choices=Question, default=Question.TAG)
    # The question in the organiser's words.
    wording = models.CharField(max_length=200, blank=True)
    codebook = models.JSONField(default=list)
    # A `Scale`.
    scale = models.JSONField(default=dict)
    # After how many turns a dialogue is cut, where 0 is never. Each sheet gets one of them.
    cuts = models.JSONField(default=list)
    # 0 is everyone.
    raters_a_unit = models.PositiveSmallIntegerField(default=0)
    # The most that one person is dealt, or 0.
    items_each = models.PositiveIntegerField(default=0)
    # How long a rater may stay away before their unfinished work goes to others.
    idle_minutes = models.PositiveIntegerField(default=3 * 24 * 60)
    guidelines = models.TextField(blank=True)
    practice = models.TextField(blank=True)
    mask_names = models.BooleanField(default=True)
    other_names = models.TextField(blank=True)
    low_score_is_best = models.BooleanField(default=True)
    # Whether DNC takes the adjudicator's rulings before the majority's tags.
    rulings_first = models.BooleanField(default=False)
    # How imported labels were read, in words for the methods paragraph.
    provenance = models.TextField(blank=True)
    seed = models.PositiveIntegerField(default=new_seed)
    # Of the bundle that it came from, so that importing that again makes no copy.
    fingerprint = models.CharField(max_length=64, blank=True)
    # The address of its public page, or blank.
    public_token = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        if self.is_closed:
            return self.results_url
        return reverse(
            "study-readers" if hasattr(self, "reading_test") else "study", args=[self.pk]
        )

    @property
    def results_url(self) -> str:
        is_of_rates = self.question == Question.VERDICT
        return reverse("study-rates" if is_of_rates else "study-report", args=[self.pk])

    @property
    def features(self) -> list[Feature]:
        return msgspec.convert(self.codebook, list[Feature])

    @property
    def has_codebook(self) -> bool:
        return self.question in (Question.TAG, Question.TAGS)

    @property
    def is_dnc(self) -> bool:
        """Whether it follows Łupkowski and Rybacka, with one tag a line."""
        return (self.unit, self.question) == (Unit.LINE, Question.TAG)

    @property
    def has_practice(self) -> bool:
        return self.unit == Unit.LINE and self.has_codebook and bool(self.practice.strip())

    @property
    def choices(self) -> list[Feature]:
        """What a rater chooses among, other than no tag."""
        if self.has_codebook:
            return self.features
        if self.question == Question.SCALE:
            return msgspec.convert(self.scale, Scale).points
        return VERDICTS[self.unit]

    @property
    def asks(self) -> str:
        return self.wording or (VERDICT_WORDING[self.unit] if self.question == "verdict" else "")

    @property
    def item_noun(self) -> str:
        return Unit.DIALOGUE.value if self.unit == Unit.LINE else str(self.unit)

    @property
    def is_shared(self) -> bool:
        """Whether the work is divided. Otherwise everyone rates everything."""
        return bool(self.raters_a_unit or self.items_each)

    @property
    def idle_since(self) -> datetime:
        return clock.now() - timedelta(minutes=self.idle_minutes)

    @property
    def is_draft(self) -> bool:
        return self.stage == self.Stage.DRAFT

    @property
    def is_tagging(self) -> bool:
        return self.stage == self.Stage.TAGGING

    @property
    def is_closed(self) -> bool:
        return self.stage == self.Stage.CLOSED

    @property
    def is_imported(self) -> bool:
        return self.origin != self.Origin.TAGGED

    @property
    def status(self) -> str:
        if self.is_imported:
            return "Imported labels"
        return "Under way" if self.is_tagging else self.get_stage_display()

    @cached_property
    def is_simulated(self) -> bool:
        return Study.objects.filter(has_simulated_part(), pk=self.pk).exists()


def has_simulated_part() -> models.Q:
    """A condition on studies, so that a list of them needs no query a row."""
    study = Study.objects.filter(pk=OuterRef("pk"))
    items = StudyItem.objects.filter(study=OuterRef("pk"), dialogue__transcript__simulated=True)
    return models.Q(Exists(study.filter(annotators__simulated=True)) | Exists(items))


class StudyItem(models.Model):
    """What is dealt to a rater at once: one whole unit, or a dialogue whose lines are units."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    dialogue = models.ForeignKey(Dialogue, models.CASCADE, related_name="study_items")
    # A game's second pane.
    other_dialogue = models.ForeignKey(Dialogue, models.CASCADE, null=True, related_name="+")
    # Where the unit is a reason: the judge's, for the verdict on `dialogue`.
    reason = models.TextField(blank=True)
    # Counted when the study starts and freezes the lines.
    units = models.PositiveIntegerField(default=0)
    # How many people hold a sheet of it, and its lot among the items that have as many.
    taken = models.PositiveIntegerField(default=0)
    draw = models.PositiveIntegerField(default=0)
    # A bundle brings lines without the keys that a rule once cut them from.
    had_keys = models.BooleanField(default=False)
    # The adjudicator's layer: from a unit's number, as text, to a tag.
    rulings = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("study", "dialogue", name="one_item_a_dialogue")]
        indexes = [models.Index("study", "taken", "draw", name="items_in_dealing_order")]

    def __str__(self) -> str:
        return str(self.dialogue)
