"""Every answer in a study, read in a fixed number of queries."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain

import msgspec
import numpy as np
from django.db.models import Count

from analysis.agreement.consensus import majority, majority_labels, majority_tags
from analysis.agreement.ratings import MISSING, Integers, Mask, Ratings
from analysis.agreement.summary import Agreement, Level
from analysis.annotation.answers import as_answer
from analysis.annotation.panel import aliases
from analysis.annotation.report.work import work_of
from analysis.annotation.sample import SampleItem, entries_of
from analysis.annotation.units import Said
from analysis.models import Annotator, Sheet, Study
from analysis.models.codebook import NO_TAG
from analysis.models.questions import Question, Scale


class StudyData:
    """Units are in one run, item after item; an entry's `span` finds its own."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.codes = [choice.code for choice in study.choices]
        self.aliases = aliases(study)
        raters = list(study.annotators.values_list("pk", "dropped", "kind"))
        present = [
            (pk, kind == Annotator.Kind.MODEL) for pk, dropped, kind in raters if not dropped
        ]
        self.panel = {pk: self.aliases[pk] for pk, is_model in present if not is_model}
        self.models = {pk: self.aliases[pk] for pk, is_model in present if is_model}
        self.dropped = sum(dropped and kind != Annotator.Kind.MODEL for _, dropped, kind in raters)
        items = np.array(list(study.items.values_list("pk", "units")), np.int64).reshape(-1, 2)
        self.item_ids, self._sizes = items.T
        self._starts = np.cumsum(self._sizes) - self._sizes
        self.entry_of_line = np.repeat(np.arange(len(items)), self._sizes)
        self._read_sheets()

    def _read_sheets(self) -> None:
        column_of = {pk: column for column, pk in enumerate([*self.panel, *self.models])}
        self._column_of, sheets = column_of, list(work_of(column_of))
        no_tag = [NO_TAG] * self.study.has_codebook
        given = set(chain.from_iterable(answers for *_, answers in sheets)) - {""}
        self.categories = sorted({*no_tag, *self.codes, *given})
        code_of = {name: code for code, name in enumerate(self.categories)} | {"": MISSING}
        # Column by column, since raters are filled in, compared and left out one at a time.
        self._codes = np.full((len(self.entry_of_line), len(column_of)), MISSING, np.int32, "F")
        held, finished = np.zeros(len(self.item_ids), int), 0
        for pk, ids, are_finished, answers in sheets:
            items = np.searchsorted(self.item_ids, ids)
            sizes = self._sizes[items]
            codes = np.fromiter(map(code_of.__getitem__, answers), np.int32, len(answers))
            if no_tag:
                # A blank says "no tag" only once its annotator has finished the dialogue.
                codes[(codes == MISSING) & np.repeat(are_finished, sizes)] = code_of[NO_TAG]
            shifts = self._starts[items] - (np.cumsum(sizes) - sizes)
            self._codes[np.arange(len(codes)) + np.repeat(shifts, sizes), column_of[pk]] = codes
            if pk in self.panel:
                held[items] += 1
                finished += int(are_finished.sum())
        assigned = self._assigned(held)
        self.readings = int(assigned.sum())
        self.unfinished = 0 if self.study.is_imported else self.readings - finished
        is_everyone = (assigned == len(self.panel)).all()
        self.ratings = Ratings(
            self._codes[:, : len(self.panel)],
            self.categories,
            None if is_everyone else assigned[self.entry_of_line],
        )
        if self.study.is_imported:
            self.ratings = self.ratings.with_assignment_inferred(self.is_item)

    def _assigned(self, held: Integers) -> Integers:
        """How many people are to rate each item."""
        study = self.study
        if study.is_shared:
            return np.full_like(held, study.raters_a_unit) if study.raters_a_unit else held
        assigned = np.full_like(held, len(self.panel))
        bars = Annotator.barred.through.objects.filter(annotator__in=list(self.panel))
        for item, count in bars.values_list("studyitem").annotate(Count("pk")):
            assigned[np.searchsorted(self.item_ids, item)] -= count
        return np.maximum(assigned, held)

    def ratings_of(self, raters: Sequence[int]) -> Ratings:
        """Of people or models, by id, in the panel's units and categories."""
        return Ratings(self._codes[:, [self._column_of[pk] for pk in raters]], self.categories)

    @cached_property
    def is_item(self) -> Mask:
        """A data set often labels the program's turns alone. The others are no part of it."""
        is_rated: Mask = (self._codes[:, : len(self.panel)] != MISSING).any(axis=1)
        return is_rated if self.study.is_imported else np.ones_like(is_rated)

    @cached_property
    def agreement(self) -> Agreement:
        study = self.study
        level: Level = "tags" if study.question == Question.TAGS else "nominal"
        if study.question == Question.SCALE:
            level = msgspec.convert(study.scale, Scale).level
        return Agreement(
            self.ratings.of_items(self.is_item) if study.is_imported else self.ratings,
            [] if study.origin == Study.Origin.SLOTS else list(self.panel.values()),
            self.codes + [NO_TAG] * (study.question == Question.TAG),
            NO_TAG,
            self.entry_of_line[self.is_item] if study.unit == "line" else None,
            level=level,
        )

    @property
    def unfinished_word(self) -> str:
        """What the figures are, if anyone has not finished."""
        if not self.unfinished:
            return ""
        return "incomplete" if self.study.is_closed else "provisional"

    @cached_property
    def entries(self) -> list[SampleItem]:
        return entries_of(self.study)

    @cached_property
    def lines(self) -> list[Said]:
        return [line for entry in self.entries for line in entry.lines]

    @cached_property
    def majority(self) -> list[str]:
        """Each unit's agreed feature, or ""."""
        return majority_tags(self.ratings, NO_TAG)

    @cached_property
    def agreed(self) -> list[str]:
        """Each unit's answer by majority, which may be no tag. It is "" if there is none."""
        if self.study.question != Question.TAGS:
            return list(map([*self.categories, ""].__getitem__, majority(self.ratings).tolist()))
        labels = majority_labels(self.ratings, self.codes)
        spelt = {own: "" if own is None else as_answer(self.study, own) for own in set(labels)}
        return list(map(spelt.__getitem__, labels))

    def _start_of(self, item: int) -> int:
        return int(self._starts[np.searchsorted(self.item_ids, item)])

    @cached_property
    def rulings(self) -> dict[int, str]:
        """By position among all units."""
        ruled = self.study.items.exclude(rulings={}).values_list("pk", "rulings")
        return {
            self._start_of(item) + int(number) - 1: tag
            for item, own in ruled
            for number, tag in own.items()
        }

    @cached_property
    def adjudicated(self) -> list[str]:
        tags = (self.rulings.get(at, tag) for at, tag in enumerate(self.majority))
        return ["" if tag == NO_TAG else tag for tag in tags]

    def notes_of(self, raters: Collection[int]) -> dict[int, dict[str, str]]:
        """By position among all units, then by rater."""
        notes: dict[int, dict[str, str]] = {}
        sheets = Sheet.objects.filter(annotator__in=list(raters), handed_on=False)
        noted = sheets.exclude(notes={}).order_by("annotator")
        for item, rater, own in noted.values_list("item", "annotator", "notes"):
            for number, note in own.items():
                at = self._start_of(item) + int(number) - 1
                notes.setdefault(at, {})[self.aliases[rater]] = note
        return notes

    @cached_property
    def notes(self) -> dict[int, dict[str, str]]:
        return self.notes_of(self.panel)
