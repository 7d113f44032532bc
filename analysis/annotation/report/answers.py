"""The report of a study that is not of one tag a line: the answers, and how well raters agree."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis.agreement.ratings import Integers
from analysis.annotation.report.agreement import agreement_tables
from analysis.annotation.report.data import StudyData
from analysis.annotation.report.degrees import SHARE
from analysis.annotation.report.findings import agreement_sentence, basis_sentence
from analysis.annotation.report.tables import marks_of
from analysis.annotation.sample import UNNAMED, program_in
from analysis.models import Study
from analysis.models.codebook import NO_TAG
from analysis.models.questions import AND, Question, Unit
from analysis.tables import Cell, Table
from contest.wording import counted, listed, natural_order, percent, rounded

EVERY_GROUP = "All"
NO_MAJORITY = "No majority"
TAKEN_FOR = {"human": "Taken for a human", "program": "Taken for a program"}
FOUND = {True: "The human was found", False: "The program was taken for the human"}


class AnswersReport:
    def __init__(self, study: Study, adjudicated: bool = False) -> None:
        self.study, self.adjudicated = study, adjudicated
        self.data = StudyData(study)
        fields = ("partner", "partner_name", "transcript__program")
        self._panes = list(study.items.values_list(*(f"dialogue__{name}" for name in fields)))

    @cached_property
    def tables(self) -> dict[str, Table]:
        is_scale = self.study.question == Question.SCALE
        answers = self._scale_table() if is_scale else self._majority_table()
        tables = {"answers": answers, **agreement_tables(self.data.agreement)}
        if self.study.question == Question.VERDICT:
            # With two answers, these only repeat the overall kappa.
            del tables["features"]
        marks = marks_of(self.data)
        return {key: replace(it, title=it.title + marks) for key, it in tables.items() if it.rows}

    @property
    def headline(self) -> list[str]:
        """The finding, then what it rests on."""
        agreement = agreement_sentence(self.data)
        if self.study.question == Question.SCALE:
            return [self._mean_sentence(), agreement]
        return [self._commonest_sentence(), agreement, basis_sentence(self.data, self.adjudicated)]

    @cached_property
    def _rated(self) -> Integers:
        """A unit that nobody has answered belongs in no share: readers may see only a few."""
        is_rated = self.data.ratings.votes.sum(axis=1) > 0
        is_rated[list(self.data.rulings) if self.adjudicated else []] = True
        return np.flatnonzero(is_rated)

    @cached_property
    def _groups(self) -> dict[str, Integers]:
        """The units of each partner. A judge's lines are apart from their partner's."""
        name_of = {pane: self._partner(*pane) for pane in set(self._panes)}
        names = np.array(list(map(name_of.__getitem__, self._panes)))[self.data.entry_of_line]
        if self.study.unit == Unit.LINE:
            is_judge = np.array([line.speaker == "judge" for line in self.data.lines], bool)
            names = np.where(is_judge, np.char.add("Judges of ", names), names)
        distinct, place = np.unique(names[self._rated], return_inverse=True)
        by_group = self._rated[np.argsort(place, kind="stable")]
        members = np.split(by_group, np.bincount(place).cumsum()[:-1])
        groups = dict(zip(distinct.tolist(), members, strict=False))
        ordered: dict[str, Integers] = {
            name: groups[name] for name in sorted(groups, key=natural_order)
        }
        # The space keeps it apart from a program of that name.
        return {f"{EVERY_GROUP} ": self._rated, **ordered} if len(groups) > 1 else ordered

    def _partner(self, kind: str, name: str, program: str) -> str:
        if kind == "human" and self.study.unit != Unit.GAME:
            return "Humans"
        return (
            program if self.study.unit == Unit.GAME else program_in(kind, name, program)
        ) or UNNAMED

    @cached_property
    def _answers(self) -> list[str]:
        """The panel's, for each unit. A game's is no longer a pane, but what happened."""
        answers = self.data.agreed.copy()
        for at, ruling in self.data.rulings.items() if self.adjudicated else ():
            answers[at] = ruling
        if self.study.question != Question.VERDICT:
            return answers
        if self.study.unit == Unit.DIALOGUE:
            return [TAKEN_FOR.get(answer, "") for answer in answers]
        return [
            answer and FOUND[(answer == "A") == (kind == "human")]
            for answer, (kind, _, _) in zip(answers, self._panes, strict=True)
        ]

    def _counts(self, units: Integers) -> Counter[str]:
        counts = Counter[str]()
        is_several = self.study.question == Question.TAGS
        names = {one.code: f"{one.code} {one.name}".strip() for one in self.study.features}
        names = (names if self.study.has_codebook else {}) | {NO_TAG: "No tag", "": NO_MAJORITY}
        for answer, count in Counter(map(self._answers.__getitem__, units.tolist())).items():
            for code in answer.split(AND) if is_several else [answer]:
                counts[names.get(code, code)] += count
        return counts

    def _majority_table(self) -> Table:
        rows: list[list[Cell]] = [
            [group.strip(), answer, count, len(units), count / len(units)]
            for group, units in self._groups.items()
            for answer, count in sorted(self._counts(units).items(), key=_commonest_first)
        ]
        note = (
            f"Each {self.study.unit} is counted under the answer of the majority. Those that"
            " nobody has answered are left out."
        )
        if self.study.question == Question.TAGS:
            note += " Each tag is decided by itself, so shares can add up to more than 100%."
        if self.adjudicated and self.data.rulings:
            note += " Rulings replace the majority’s tags."
        return Table(
            "The majority’s answers", ["Partner", "Answer", "Count", "Out of", SHARE], rows, note
        )

    def _commonest_sentence(self) -> str:
        units = self._rated
        counts = self._counts(units)
        del counts[NO_MAJORITY], counts["No tag"]
        noun, kind = self.study.unit, "tag" if self.study.has_codebook else "verdict"
        if not counts:
            return f"No {noun} has a majority for any {kind}."
        count = max(counts.values())
        first = [f"“{answer}”" for answer in sorted(counts) if counts[answer] == count]
        share = f"{count:,} of {counted(len(units), noun)} ({percent(count / len(units))})"
        if len(first) > 1:
            return f"The commonest {kind}s are {listed(first)}: {share} each."
        return f"The commonest {kind} is {first[0]}: {share}."

    @cached_property
    def _means(self) -> np.ndarray:
        """Each unit's mean rating, or NaN."""
        votes = self.data.ratings.votes
        given, points = votes.sum(axis=1), np.array(self.data.categories, float)
        return np.where(given > 0, votes @ points / np.maximum(given, 1), np.nan)

    def _scale_table(self) -> Table:
        rows: list[list[Cell]] = []
        places = [self.data.categories.index(code) for code in self.data.codes]
        for group, units in self._groups.items():
            means = self._means[units][~np.isnan(self._means[units])]
            mean = float(means.mean()) if len(means) else None
            spread = float(means.std(ddof=1)) if len(means) > 1 else None
            counts = self.data.ratings.votes[units].sum(axis=0)[places].tolist()
            rows.append([group.strip(), mean, spread, len(means), *counts])
        columns = ["Partner", "Mean", "SD", "N", *(f"Rated {code}" for code in self.data.codes)]
        note = (
            f"Each {self.study.unit}’s ratings are averaged first. The mean and the standard"
            " deviation (SD) "
            "are of those averages, and N counts them. The other columns count single ratings."
        )
        return Table("The ratings", columns, rows, note)

    def _mean_sentence(self) -> str:
        means, points = self._means[~np.isnan(self._means)], self.data.codes
        if not len(means):
            return f"No {self.study.unit} is rated."
        return (
            f"The mean rating of {counted(len(means), self.study.unit)} is "
            f"{rounded(float(means.mean()), 2)}, on a scale from {points[0]} to {points[-1]}."
        )


def _commonest_first(entry: tuple[str, int]) -> tuple[int, str]:
    return -entry[1], entry[0]
