"""A study's dialogues as plain values, with people's names already replaced."""

import re
from dataclasses import dataclass
from itertools import count

import msgspec
from django.db.models import F, Q

from analysis.annotation.scores import contest_scores
from analysis.annotation.units import Said, lines_by_dialogue
from analysis.models import Study
from analysis.models.questions import Unit
from analysis.transcripts.records import Rule

UNNAMED = "Unnamed"


@dataclass
class SampleItem:
    """One item. `span` is where its units lie among all the study's.

    `lines` has a place for each unit: a line, a reason, or an empty one for a dialogue or game.
    """

    number: int
    item_id: int
    transcript_id: int
    lines: list[Said]
    span: slice
    edition: str
    round: str
    judge: str
    program: str
    partner: str
    score: float | None
    simulated: bool
    rule: Rule | None
    hand_edited: bool
    rulings: dict[str, str]

    @property
    def is_human(self) -> bool:
        return self.partner == "human"

    @property
    def player(self) -> str:
        if self.is_human:
            return f"Human beside {self.program}" if self.program else "Human"
        return self.program or UNNAMED


def entries_of(study: Study) -> list[SampleItem]:
    was_cut = Q(dialogue__keys__isnull=False) | Q(had_keys=True)
    own = {
        name: F(f"dialogue__{name}")
        for name in ("transcript", "partner", "partner_name", "rule", "hand_edited")
    }
    details = ("contest", "edition", "round", "judge", "program", "score", "simulated")
    own |= {name: F(f"dialogue__transcript__{name}") for name in details}
    fields = ("pk", "dialogue", "reason", "units", "rulings", "was_cut", *own)
    items = list(study.items.annotate(was_cut=was_cut, **own).values_list(*fields, named=True))
    lines = lines_by_dialogue(study.items.values("dialogue") if study.unit == Unit.LINE else [])
    scores = contest_scores(item.contest for item in items)
    judges = _numbered([item.judge for item in items])
    entries, start = [], 0
    for number, item in enumerate(items, 1):
        program = program_in(item.partner, item.partner_name, item.program)
        whole = Said("judge" if item.reason else "", item.reason, False)
        entries.append(
            SampleItem(
                number=number,
                item_id=item.pk,
                transcript_id=item.transcript,
                lines=lines[item.dialogue][: item.units] if study.unit == Unit.LINE else [whole],
                span=slice(start, start := start + item.units),
                edition=item.edition,
                round=item.round,
                judge=judges.get(item.judge, ""),
                program=program,
                partner=item.partner,
                score=scores.get((item.contest, program)) if item.score is None else item.score,
                simulated=item.simulated,
                rule=msgspec.convert(item.rule, Rule) if item.was_cut else None,
                hand_edited=item.hand_edited,
                rulings=item.rulings,
            )
        )
    return entries


def program_in(kind: str, partner_name: str, program: str) -> str:
    """Only where two programs took part does the pane's name say more than the transcript's."""
    own_name = partner_name if kind == "program" else ""
    return own_name if own_name and own_name in program.split(" and ") else program or own_name


def _numbered(judges: list[str]) -> dict[str, str]:
    """One who is "Judge 3" in the transcripts must not be "Judge 1" in the report."""
    names = dict.fromkeys(filter(None, judges))
    kept = {name: name for name in names if re.fullmatch(r"Judge \d+", name)}
    unused = (alias for number in count(1) if (alias := f"Judge {number}") not in kept)
    return {name: kept.get(name) or next(unused) for name in names}
