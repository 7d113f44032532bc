"""A study's life: drafted, started, closed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from analysis.annotation.practice import parse_practice
from analysis.annotation.units import dialogues_in, items_from, lines_by_dialogue, lines_in_turns
from analysis.models import Annotator, Dialogue, Study, StudyItem, Utterance
from analysis.models.codebook import Feature, check_codebook
from analysis.models.questions import VERDICTS, Question, Unit
from analysis.transcripts.editing import freeze_dialogues
from analysis.transcripts.store import transcripts_of
from bots.errors import UserError
from contest import clock
from contest.wording import counted

MAX_ITEMS = 50_000
MAX_LINES = 200_000
FROZEN_SETTINGS = {
    "guidelines",
    "practice",
    "mask_names",
    "wording",
    "scale",
    "cuts",
    "raters_a_unit",
}
FROZEN = "Tagging has started, so the codebook, the guidelines and the dialogues are frozen."
NEEDS: dict[str, str] = {
    Unit.LINE: "dialogue to study",
    Unit.DIALOGUE: "dialogue to study",
    Unit.GAME: "game with two dialogues (for a verdict, one a human’s and one a program’s)",
    Unit.REASON: "verdict with a reason",
}


@contextmanager
def locking(study: Study, *, as_draft: bool = False) -> Iterator[None]:
    """Holds the study's row, so that checks inside stay true."""
    with transaction.atomic():
        Study.objects.filter(pk=study.pk).update(stage=F("stage"))
        study.refresh_from_db()
        if as_draft and not study.is_draft:
            raise UserError(FROZEN)
        yield


@transaction.atomic
def create_study(owner: User, name: str, dialogues: QuerySet[Dialogue], **settings: Any) -> Study:
    study = Study.objects.create(owner=owner, name=name, **settings)
    check_design(study)
    if not add_items(study, dialogues):
        raise UserError(f"These transcripts hold no {NEEDS[study.unit]}. Choose others.")
    return study


def check_design(study: Study) -> None:
    if study.question == Question.VERDICT and study.unit not in VERDICTS:
        raise UserError("A verdict is given on a whole dialogue or a game. Choose one of those.")
    if len(study.cuts) > 1 and study.question != Question.VERDICT:
        raise UserError("Only verdicts can be compared between several cuts. Give one number.")
    if any(study.cuts) and study.unit == Unit.REASON:
        raise UserError("A reason has no turns, so it cannot be cut.")


def add_items(study: Study, dialogues: QuerySet[Dialogue]) -> int:
    """Returns how many were not in the study yet."""
    with locking(study, as_draft=True):
        present, items = study.items.count(), new_items(study, dialogues)
        lines = Utterance.objects.filter(
            Q(dialogue__in=dialogues) | Q(dialogue__in=study.items.values("dialogue"))
        )
        check_size(present + len(items), lines.count() if study.unit == Unit.LINE else 0)
        dice = Random(f"{study.seed} {present}")
        for item in items:
            item.draw = dice.getrandbits(31)
        return len(StudyItem.objects.bulk_create(items))


def check_size(items: int, lines: int) -> None:
    if items > MAX_ITEMS or lines > MAX_LINES:
        raise UserError(
            f"A study has room for {MAX_ITEMS:,} dialogues, games or reasons, and for "
            f"{MAX_LINES:,} lines to tag. This would have {items:,} and {lines:,}. Choose fewer."
        )


def set_codebook(study: Study, features: Sequence[Feature]) -> None:
    check_codebook(features)
    with locking(study, as_draft=True):
        study.codebook = msgspec.to_builtins(list(features))
        study.save(update_fields=["codebook"])


def change_settings(study: Study, **settings: Any) -> None:
    with locking(study, as_draft=not FROZEN_SETTINGS.isdisjoint(settings)):
        Study.objects.filter(pk=study.pk).update(**settings)
        check_design(Study.objects.get(pk=study.pk))


def remove_item(study: Study, item_id: int) -> int | None:
    """Returns the id of its dialogue, by which it can be put back."""
    with locking(study, as_draft=True):
        dialogue = study.items.filter(pk=item_id).values_list("dialogue", flat=True).first()
        study.items.filter(pk=item_id).delete()
    return dialogue


def dialogues_to_add(study: Study, ids: Sequence[int] | None = None) -> QuerySet[Dialogue]:
    """Any of its organiser's, or those with these ids and what their items also need."""
    dialogues = dialogues_in(transcripts_of(study.owner), with_humans=True)
    if ids is None:
        return dialogues
    if study.unit in (Unit.GAME, Unit.REASON):
        return dialogues.filter(
            transcript__in=Dialogue.objects.filter(pk__in=ids).values("transcript")
        )
    return dialogues.filter(pk__in=ids)


def new_items(study: Study, dialogues: QuerySet[Dialogue]) -> list[StudyItem]:
    present = set(study.items.values_list("dialogue", flat=True))
    return [one for one in items_from(study, dialogues) if one.dialogue_id not in present]


def start_tagging(study: Study, *, needs_panel: bool = True) -> None:
    """A study whose raters are still to come, by a link or as a model, needs no panel."""
    with locking(study, as_draft=True):
        if study.has_codebook:
            check_codebook(study.features)
        if study.has_practice:
            parse_practice(study.practice, study.features)
        needed = study.raters_a_unit or 1
        if needs_panel and study.annotators.on_panel().count() < needed:
            raise UserError(f"This study needs at least {counted(needed, 'annotator')}. Add some.")
        freeze_items(study, Study.Stage.TAGGING)
        study.annotators.update(seen_at=clock.now())


def count_of(rows: QuerySet, field: str, of: str = "pk") -> Coalesce:
    """For each outer row: how many of these have its `of` as their `field`."""
    own = rows.filter(**{field: OuterRef(of)}).order_by().values(field)
    return Coalesce(Subquery(own.annotate(count=Count("pk")).values("count")), 0)


def dialogues_of(items: QuerySet[StudyItem]) -> QuerySet[Dialogue]:
    seconds = items.exclude(other_dialogue=None).values("other_dialogue")
    return Dialogue.objects.filter(Q(pk__in=items.values("dialogue")) | Q(pk__in=seconds))


def freeze_items(study: Study, stage: Study.Stage) -> None:
    freeze_dialogues(dialogues_of(study.items.all()))
    lines_now = count_of(Utterance.objects.all(), "dialogue", of="dialogue")
    study.items.update(units=lines_now if study.unit == Unit.LINE else 1)
    if study.unit == Unit.LINE and any(study.cuts):
        lines, items = lines_by_dialogue(study.items.values("dialogue")), list(study.items.all())
        for item in items:
            item.units = lines_in_turns(lines[item.dialogue_id], study.cuts[0])
        StudyItem.objects.bulk_update(items, ["units"], batch_size=500)
    study.items.filter(units=0).delete()
    if not study.items.exists():
        raise UserError("This study has no dialogues left. Start another from the transcripts.")
    study.stage = stage
    study.save(update_fields=["stage"])


def set_closed(study: Study, closed: bool) -> None:
    with locking(study):
        if study.is_draft or study.is_imported:
            raise UserError("Nobody is tagging in this study.")
        study.stage = Study.Stage.CLOSED if closed else Study.Stage.TAGGING
        study.save(update_fields=["stage"])
        # Nobody has stayed away from a study that was closed.
        study.annotators.filter(kind=Annotator.Kind.NAMED).update(seen_at=clock.now())


@transaction.atomic
def delete_study(study: Study) -> None:
    """Its transcripts stay, and thaw unless another study has frozen them too."""
    others = StudyItem.objects.exclude(study=study).exclude(study__stage=Study.Stage.DRAFT)
    dialogues_of(study.items.all()).exclude(pk__in=dialogues_of(others)).update(frozen=False)
    study.delete()
