"""A whole study as one JSON file. It holds no links, and by default no known name."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from analysis.annotation.files.columns import MAX_CATEGORIES
from analysis.annotation.panel import MAX_ANNOTATORS, MAX_READERS
from analysis.annotation.studies import MAX_ITEMS
from analysis.models import Study
from analysis.models.codebook import Feature
from analysis.models.questions import (
    MAX_CONFIDENCE,
    MAX_TURNS,
    MIN_CONFIDENCE,
    Question,
    Scale,
    Unit,
)
from analysis.models.transcripts import MAX_DETAIL_CHARS
from analysis.transcripts.records import Rule, Speaker

# A study that version 1 can describe is still written as that, for older installs to read.
FORMAT, VERSION = "parlour-study", 2
MAX_BUNDLE_BYTES = 100 * 2**20
SETTINGS = (
    "origin",
    "guidelines",
    "practice",
    "mask_names",
    "low_score_is_best",
    "provenance",
    "rulings_first",
)
DESIGN = ("unit", "question", "wording", "scale", "cuts", "raters_a_unit", "items_each")
DETAILS = (
    *("edition", "round", "judge", "program", "partner", "score", "simulated"),
    *("rule", "hand_edited", "rulings"),
)

Detail = Annotated[str, Meta(max_length=MAX_DETAIL_CHARS)]
Turns = Annotated[int, Meta(ge=0, le=MAX_TURNS)]
# Speaker, text, and whether it is a pause.
Lines = Annotated[list[tuple[Speaker, str, bool]], Meta(min_length=1)]
Partner = Literal["program", "human", ""]


class BundlePart(Struct, omit_defaults=True):
    """Keys that a bundle lacks stay out of its fingerprint, which so outlasts an upgrade."""


class BundledAnnotator(BundlePart):
    simulated: bool
    dropped: bool
    practised: bool
    kind: Literal["named", "reader", "model"] = "named"


class BundledSheet(BundlePart):
    """`annotator` counts from 1."""

    annotator: int
    tags: list[str]
    notes: dict[int, str]
    finished: bool
    confidence: Annotated[int, Meta(ge=MIN_CONFIDENCE, le=MAX_CONFIDENCE)] | None = None
    turns: Turns = 0
    swapped: bool = False
    handed_on: bool = False


class BundledDialogue(BundlePart):
    edition: Detail
    round: Detail
    judge: Detail
    program: Detail
    partner: Partner
    score: Annotated[float, Meta(ge=-1e12, le=1e12)] | None
    simulated: bool
    rule: Rule | None
    hand_edited: bool
    lines: Lines
    sheets: list[BundledSheet]
    rulings: dict[int, str]
    # A game's second pane.
    other_lines: Lines | None = None
    other_partner: Partner = ""
    reason: str = ""
    # The annotators who must not be dealt it.
    barred: list[int] = []


class Header(BundlePart):
    format: str
    version: int


class Bundle(Header, omit_defaults=True):
    """Defaults are omitted, so that a new field leaves an older bundle's fingerprint as it was."""

    name: Annotated[str, Meta(min_length=1, max_length=120)]
    origin: Literal["tagged", "labels", "slots"]
    guidelines: str
    practice: str
    mask_names: bool
    low_score_is_best: bool
    provenance: str
    codebook: Annotated[list[Feature], Meta(max_length=MAX_CATEGORIES)]
    annotators: Annotated[list[BundledAnnotator], Meta(max_length=2 * MAX_ANNOTATORS + MAX_READERS)]
    dialogues: Annotated[list[BundledDialogue], Meta(min_length=1)]
    rulings_first: bool = False
    unit: Unit = Unit.LINE
    question: Question = Question.TAG
    wording: Annotated[str, Meta(max_length=200)] = ""
    scale: Scale = Scale()
    cuts: list[Turns] = []
    raters_a_unit: Annotated[int, Meta(ge=0, le=MAX_ANNOTATORS)] = 0
    items_each: Annotated[int, Meta(ge=0, le=MAX_ITEMS)] = 0

    def as_study(self) -> Study:
        """Unsaved, and without an owner."""
        names = ("name", "codebook", *SETTINGS, *DESIGN)
        return Study(**{name: msgspec.to_builtins(getattr(self, name)) for name in names})

    def counts(self, work: BundledSheet) -> bool:
        return not work.handed_on and self.annotators[work.annotator - 1].kind != "model"

    def units_in(self, dialogue: BundledDialogue) -> int:
        return len(dialogue.lines) if self.unit == Unit.LINE else 1
