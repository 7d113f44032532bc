"""What readers, models and the live judges took each pane of a study for."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q, QuerySet

from analysis.annotation.studies import dialogues_of
from analysis.models import Dialogue, Reader, Sheet, Study
from analysis.models.questions import Unit
from analysis.rankings.experiment.exclusions import excluded_games
from judging.models import OpenStudy, Pairing, counts
from judging.verdicts.judged import JudgedPane, judged_panes

UNNAMED_PROGRAM = "Program"


class KnownPane(NamedTuple):
    game: int
    pairing: int | None
    side: str
    program: str
    """Blank for a human."""


class PaneVerdict(NamedTuple):
    """One verdict on a game is a reading of its program's pane."""

    pane: KnownPane
    taken_for_human: bool
    rater: Hashable
    shared: Hashable
    """What else it has in common with others: a reader's game, or a judge's hidden human."""
    turns: int = 0

    @property
    def is_right(self) -> bool:
        return self.taken_for_human == (not self.pane.program)

    def outcome(self, value: bool) -> tuple[bool, Hashable, Hashable]:
        return value, self.rater, self.shared


def with_known_kind(dialogues: QuerySet[Dialogue]) -> QuerySet[Dialogue]:
    """Without those of a game that does not count."""
    stands = Q(transcript__pairing=None) | counts("transcript__pairing")
    return dialogues.filter(stands).exclude(partner=Dialogue.Partner.UNKNOWN)


def known_panes(dialogues: QuerySet[Dialogue]) -> dict[int, KnownPane]:
    where = ("pk", "transcript", "transcript__pairing", "side")
    rows = with_known_kind(dialogues).values_list(
        *where, "partner", "partner_name", "transcript__program"
    )
    return {
        pk: KnownPane(game, pairing, side, (name or usual or UNNAMED_PROGRAM) * (kind == "program"))
        for pk, game, pairing, side, kind, name, usual in rows
    }


def live_readings(panes: Iterable[KnownPane], pairings: QuerySet[Pairing]) -> list[PaneVerdict]:
    """Without the games that their own study excludes, so that the rates are its results'."""
    judged, seats = judged_panes(pairings), defaultdict[int | None, list[JudgedPane]](list)
    studies = OpenStudy.objects.filter(contest__in=pairings.values("round__contest"))
    excluded = excluded_games(list(studies), judged)
    for seat in judged:
        if seat.pairing not in excluded:
            seats[seat.pairing].append(seat)
    readings = []
    for pane in panes:
        alike = [seat for seat in seats[pane.pairing] if seat.is_human == (not pane.program)]
        for seat in alike:
            if seat.taken_for_human is not None and (len(alike) == 1 or seat.side == pane.side):
                human = next((x.player for x in (seat, *seats[pane.pairing]) if x.is_human), None)
                readings.append(PaneVerdict(pane, seat.taken_for_human, seat.judge, human))
    return readings


class StudyReadings:
    def __init__(self, study: Study, of_items: Q | None = None) -> None:
        self.study = study
        self._items = study.items.filter(of_items or Q())
        self.panes = known_panes(dialogues_of(self._items))
        # By item: the pane that a verdict is about, and the answer that takes it for a human.
        self._asked: dict[int, tuple[KnownPane, str]] = {}
        for item, first, second in self._items.values_list("pk", "dialogue", "other_dialogue"):
            if study.unit != Unit.GAME and first in self.panes:
                self._asked[item] = self.panes[first], "human"
            for answer, dialogue in (("A", first), ("B", second)) if second else ():
                if (pane := self.panes.get(dialogue)) and pane.program:
                    self._asked[item] = pane, answer

    def on(self, sheets: QuerySet[Sheet]) -> list[PaneVerdict]:
        rows = sheets.order_by().values_list("item", "annotator", "turns", "tags")
        return [
            PaneVerdict(asked[0], tags[0] == asked[1], rater, asked[0].game, turns)
            for item, rater, turns, tags in rows
            if (asked := self._asked.get(item)) and tags[0]
        ]

    @cached_property
    def by_readers(self) -> list[PaneVerdict]:
        return self.on(Sheet.objects.counted(self.study).filter(finished=True))

    def by_model(self, annotator_id: int) -> list[PaneVerdict]:
        """Each reply is made afresh, so two have only their game in common."""
        readings = self.on(Sheet.objects.filter(annotator=annotator_id))
        return [reading._replace(rater=None) for reading in readings]

    @cached_property
    def by_live_judges(self) -> list[PaneVerdict]:
        pairings = Pairing.objects.filter(transcript__in=self._items.values("dialogue__transcript"))
        return live_readings((pane for pane, _ in self._asked.values()), pairings)


def score_of(reader: Reader) -> dict[str, int]:
    """Only the total: a class would pass on which was which."""
    own = reader.annotator.sheets.filter(finished=True)
    readings = StudyReadings(reader.annotator.study, Q(pk__in=own.values("item"))).on(own)
    return {"right": sum(one.is_right for one in readings), "of": len(readings)}
