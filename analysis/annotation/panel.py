"""A study's annotators, their links and their progress."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Count, Max, Q, Sum

from analysis.annotation.assignment import expected_of, hand_on, take_back
from analysis.annotation.studies import locking
from analysis.models import Annotator, Sheet, Study
from bots.errors import UserError
from contest import clock
from contest.models import new_token

MAX_ANNOTATORS = 100
MAX_READERS = 5_000


@dataclass
class AnnotatorProgress:
    annotator: Annotator
    alias: str
    finished: int
    expected: int
    lines_done: int
    last_saved: datetime | None

    @property
    def is_away(self) -> bool:
        study = self.annotator.study
        return study.is_shared and not study.is_draft and self.annotator.seen_at < study.idle_since

    @property
    def saved_ago(self) -> str:
        return naturaltime(self.last_saved) if self.last_saved else ""


def add_annotators(
    study: Study, names: Sequence[str], simulated: bool = False, kind: str = Annotator.Kind.NAMED
) -> list[Annotator]:
    """An empty name becomes "Annotator 3"."""
    with locking(study):
        present = study.annotators.count()
        if study.is_closed and kind != Annotator.Kind.MODEL:
            raise UserError("This study is closed, so its annotators cannot change.")
        room = MAX_READERS if kind == Annotator.Kind.READER else MAX_ANNOTATORS
        if study.annotators.filter(kind=kind).count() + len(names) > room:
            raise UserError(f"A study has room for {room:,} annotators.")
        return Annotator.objects.bulk_create(
            Annotator(
                study=study, name=name or f"Annotator {number}", simulated=simulated, kind=kind
            )
            for number, name in enumerate(names, present + 1)
        )


def rename(annotator: Annotator, name: str) -> None:
    if name:
        Annotator.objects.filter(pk=annotator.pk).update(name=name)


def replace_link(annotator: Annotator) -> None:
    annotator.token = new_token()
    annotator.save(update_fields=["token"])


def set_dropped(annotator: Annotator, dropped: bool) -> None:
    """Their link stops working and their tags leave every figure, but nothing is deleted."""
    with locking(study := annotator.study):
        if study.is_closed and not study.is_imported:
            raise UserError(
                "This study is closed, so its annotators cannot change. Reopen it first."
            )
        if study.is_draft and dropped:
            annotator.delete()
            _renumber(study)
        else:
            Annotator.objects.filter(pk=annotator.pk).update(dropped=dropped, seen_at=clock.now())
            if dropped:
                hand_on(annotator.sheets.all() if study.is_shared else annotator.sheets.none())
            else:
                take_back(annotator)


def hand_on_the_rest(annotator: Annotator) -> None:
    """As if they had stayed away: what they finished counts, and others get the rest."""
    with locking(study := annotator.study):
        if study.is_shared and study.is_tagging:
            away = study.idle_since - timedelta(seconds=1)
            Annotator.objects.filter(pk=annotator.pk).update(seen_at=away)
            hand_on(annotator.sheets.filter(finished=False))


def _renumber(study: Study) -> None:
    """So that "Annotator 3" on the list is still Annotator 3 in the results."""
    for number, annotator in enumerate(study.annotators.all(), 1):
        if re.fullmatch(r"Annotator \d+", annotator.name):
            rename(annotator, f"Annotator {number}")


def replace_annotator(annotator: Annotator, name: str) -> Annotator:
    """The newcomer starts afresh: a column made of two people would be no rater."""
    with locking(annotator.study):
        if annotator.study.annotators.filter(pk=annotator.pk, dropped=True).exists():
            raise UserError(f"{annotator} is already left out.")
        set_dropped(annotator, True)
        return add_annotators(annotator.study, [name])[0]


def aliases(study: Study) -> dict[int, str]:
    """By id: what results and downloads call each annotator."""
    noun = "Slot" if study.origin == Study.Origin.SLOTS else "Annotator"
    nouns = {"named": noun, "reader": "Reader", "model": "Model"}
    raters = study.annotators.values_list("pk", "kind", "simulated")
    return {
        pk: f"{nouns[kind]} {number}"
        + " (model-labelled)" * (kind == "model")
        + " (simulated)" * simulated
        for number, (pk, kind, simulated) in enumerate(raters, 1)
    }


def progress_of(study: Study) -> list[AnnotatorProgress]:
    """Of the named annotators."""
    finished = Q(sheets__finished=True)
    named = study.annotators.filter(kind=Annotator.Kind.NAMED)
    annotators = named.order_by("pk").annotate(
        finished=Count("sheets", filter=finished & Q(sheets__handed_on=False)),
        in_finished=Sum("sheets__item__units", filter=finished, default=0),
        in_others=Sum("sheets__answered", filter=~finished, default=0),
        last_saved=Max("sheets__saved_at"),
    )
    alias, expected = aliases(study), expected_of(study)
    return [
        AnnotatorProgress(
            one,
            alias[one.pk],
            one.finished,
            expected[one.pk],
            one.in_finished + one.in_others,
            one.last_saved,
        )
        for one in annotators
    ]


def readings_left(study: Study, progress: Sequence[AnnotatorProgress]) -> int:
    if study.raters_a_unit:
        finished = Sheet.objects.counted(study).filter(finished=True).count()
        return study.items.count() * study.raters_a_unit - finished
    return sum(one.expected - one.finished for one in progress if not one.annotator.dropped)
