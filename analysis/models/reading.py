"""A reading test's one link, and the readers who came by it."""

from typing import Annotated, NamedTuple
from zlib import crc32

import msgspec
from django.db import models
from django.urls import reverse
from msgspec import Meta

from analysis.models.raters import Annotator
from analysis.models.studies import Study
from contest import clock
from contest.models import new_token
from judging.models import Ending
from judging.models.fields import Prose, asked
from judging.models.members import MAX_ID_CHARS, payment_for
from judging.models.recruitment import Code, Recruitment

MAX_PLACES = 2_500
CONSENT = (
    "In this study you will read chats with people and with programs, and try to tell them apart."
    " The chats are shown as they were typed, and may hold things that offend you.\n\n"
    "Your verdicts and reasons are recorded with their times. They may be published, without"
    " anything that identifies you. Please do not type personal details.\n\n"
    "You can leave, or withdraw and have your answers erased, at any time and without giving a"
    " reason.\n\n"
    "By agreeing you confirm that you are an adult, and take part of your own free will."
)


class ReaderRecruitment(Recruitment, kw_only=True):
    consent: Annotated[
        Prose,
        Meta(min_length=1),
        asked("Consent", "Add who you are and how to reach you. It is fixed once anyone agrees."),
    ] = CONSENT
    unfinished_code: Annotated[Code, asked("Code for leaving early")] = ""
    places: Annotated[
        int,
        Meta(ge=1, le=MAX_PLACES),
        asked("Places", "The link closes when this many have joined."),
    ] = 200


class ConsentText(NamedTuple):
    text: str
    version: int


class ReadingTest(models.Model):
    """Of a study that asks for verdicts. One with only named raters needs none."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="reading_test")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # A `ReaderRecruitment`.
    document = models.JSONField(default=dict)
    is_admitting = models.BooleanField(default=True)

    def __str__(self) -> str:
        """What readers see. The study's own name could give away a program."""
        return "Reading test"

    def get_absolute_url(self) -> str:
        return reverse("read", args=[self.token])

    @property
    def design(self) -> ReaderRecruitment:
        return msgspec.convert(self.document, ReaderRecruitment)

    @property
    def wording(self) -> ConsentText:
        text = self.design.consent
        return ConsentText(text, crc32(text.encode()) % 10**9)


class Reader(models.Model):
    """An annotator who has agreed to the test's consent text."""

    test = models.ForeignKey(ReadingTest, models.CASCADE, related_name="readers")
    annotator = models.OneToOneField(Annotator, models.CASCADE, related_name="reader")
    # Names them in the notes of erasures, which outlast a restore.
    key = models.CharField(max_length=32, db_index=True, default=new_token)
    # Of the page that they agreed on, so that sending it again finds them.
    ticket_digest = models.CharField(max_length=64, blank=True, db_index=True)
    recruitment_id = models.CharField(max_length=MAX_ID_CHARS, blank=True)
    # It outlives the id, so that erasure does not let anyone take part twice.
    recruitment_digest = models.CharField(max_length=64, blank=True)
    prolific_session_id = models.CharField(max_length=MAX_ID_CHARS, blank=True)
    parameters = models.JSONField(default=dict)
    joined_at = models.DateTimeField(default=clock.now)
    # After it no answer can change, since they have then seen their score.
    ending = models.CharField(max_length=8, choices=Ending, blank=True)
    ended_at = models.DateTimeField(null=True)
    # Counted at their ending, so that withdrawing does not change what they are owed.
    verdicts_given = models.PositiveIntegerField(default=0)
    is_erased = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["test", "recruitment_digest"],
                condition=~models.Q(recruitment_digest=""),
                name="one_reader_an_id",
            )
        ]

    def __str__(self) -> str:
        return str(self.annotator)

    def get_absolute_url(self) -> str:
        return reverse("reader", args=[self.annotator.token])

    @property
    def has_stopped(self) -> bool:
        return bool(self.ending) or self.annotator.dropped

    @property
    def payment_owed(self) -> str:
        return payment_for(self.ending, has_begun=self.verdicts_given > 0)
