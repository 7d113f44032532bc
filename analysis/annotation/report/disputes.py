"""The lines that an adjudicator should look at."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from analysis.agreement.consensus import contested, disputed
from analysis.agreement.ratings import MISSING
from analysis.annotation.adjudication import ruling_buttons
from analysis.annotation.answers import allowed_codes
from analysis.annotation.report.data import StudyData
from analysis.annotation.sample import SampleItem
from analysis.annotation.units import Said
from analysis.models.questions import Question

LINES_OF_CONTEXT = 3


@dataclass
class Dispute:
    entry: SampleItem
    number: int
    context: list[Said]
    line: Said
    votes: list[tuple[str, list[str]]]
    notes: dict[str, str]
    choices: list[tuple[str, str, bool]]


def lists_of(data: StudyData) -> dict[str, list[int]]:
    """Positions among all the study's units."""
    is_several = data.study.question == Question.TAGS
    parts = list(map(data.ratings.with_tag, data.codes)) if is_several else [data.ratings]
    return {
        "No majority": np.flatnonzero(np.any(list(map(disputed, parts)), axis=0)).tolist(),
        "Any disagreement": np.flatnonzero(np.any(list(map(contested, parts)), axis=0)).tolist(),
        "With notes": sorted(data.notes),
        "Ruled on": sorted(data.rulings),
    }


def dispute_at(data: StudyData, at: int) -> Dispute:
    entry, line = data.entries[data.entry_of_line[at]], data.lines[at]
    allowed = allowed_codes(data.study, line.speaker, line.pause)
    voters = defaultdict(list)
    for alias, code in zip(data.panel.values(), data.ratings.codes[at], strict=True):
        if code != MISSING:
            voters[data.ratings.categories[code]].append(alias.split()[1])
    return Dispute(
        entry=entry,
        number=at - entry.span.start + 1,
        context=data.lines[max(entry.span.start, at - LINES_OF_CONTEXT) : at],
        line=line,
        votes=sorted(voters.items(), key=lambda vote: (-len(vote[1]), vote[0])),
        notes=data.notes.get(at, {}),
        choices=ruling_buttons(data.study, allowed, data.rulings.get(at, "")),
    )
