"""A study's figures, under the choices that the reader has made."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from analysis.agreement.dnc import SPEAKERS, Degrees, degrees_of, pooled
from analysis.agreement.fleiss import Kappa
from analysis.annotation.report.data import StudyData
from analysis.annotation.sample import UNNAMED, SampleItem
from analysis.models import Study
from contest.wording import natural_order

# What kappa can be grouped by, and the heading for each.
GROUPINGS = {
    "edition": "Contest",
    "player": "Program",
    "judge": "Judge",
    "round": "Round",
    "speaker": "Speaker",
}


@dataclass
class PartnerRounds:
    """The rounds of one program in one contest, or of the humans who sat beside it."""

    edition: str
    player: str
    entries: list[SampleItem]
    degrees: Degrees

    @property
    def program(self) -> str:
        return self.entries[0].program

    @property
    def is_human(self) -> bool:
        return self.entries[0].is_human

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.player, self.edition]))

    @property
    def score(self) -> float | None:
        scores = [entry.score for entry in self.entries if entry.score is not None]
        return fmean(scores) if scores and not self.is_human else None


class StudyReport:
    def __init__(self, study: Study, grouping: str = "", adjudicated: bool = False) -> None:
        self.study, self.adjudicated = study, adjudicated
        self.grouping = grouping if grouping in GROUPINGS else "edition"
        self.data = data = StudyData(study)
        self._speakers = np.array([line.speaker for line in data.lines], str)
        is_rated = data.is_item
        self.unrated_speakers = [
            speaker
            for speaker in SPEAKERS
            if study.is_imported and not is_rated[self._speakers == speaker].any()
        ]
        self.agreement = data.agreement

    @cached_property
    def by_group(self) -> dict[str, Kappa]:
        if self.grouping == "speaker":
            speakers = self._speakers[self.data.is_item]
            return {one.capitalize(): self.agreement.kappa_of(speakers == one) for one in SPEAKERS}
        names = [getattr(entry, self.grouping) or UNNAMED for entry in self.data.entries]
        ordered = {name: at for at, name in enumerate(sorted(set(names), key=natural_order))}
        groups = np.array([ordered[name] for name in names], int)[self.agreement.dialogues]
        return {name: self.agreement.kappa_of(groups == at) for name, at in ordered.items()}

    @cached_property
    def by_dialogue(self) -> dict[int, Degrees]:
        """By the entry's number."""
        tags = self.data.adjudicated if self.adjudicated else self.data.majority
        return {
            entry.number: degrees_of(
                (line.speaker, tag)
                for line, tag in zip(entry.lines, tags[entry.span], strict=True)
                if line.speaker not in self.unrated_speakers
            )
            for entry in self.data.entries
        }

    @cached_property
    def pools(self) -> list[PartnerRounds]:
        """Contest by contest, the best program first, and the humans last."""
        members = defaultdict(list)
        for entry in sorted(self.data.entries, key=lambda entry: natural_order(entry.round)):
            members[entry.edition, entry.player].append(entry)
        pools = [
            PartnerRounds(
                edition, player, own, pooled(self.by_dialogue[entry.number] for entry in own)
            )
            for (edition, player), own in members.items()
        ]
        pools.sort(key=lambda it: (it.is_human, self._merit(it), natural_order(it.player)))
        return sorted(pools, key=lambda it: natural_order(it.edition))

    @property
    def better(self) -> str:
        return "lower" if self.study.low_score_is_best else "higher"

    def _merit(self, pool: PartnerRounds) -> float:
        """Lower is better."""
        if pool.score is None:
            return float("inf")
        return round(pool.score if self.study.low_score_is_best else -pool.score, 9)

    @cached_property
    def _merits(self) -> dict[str, list[float]]:
        merits = defaultdict(list)
        for pool in self.pools:
            if pool.score is not None:
                merits[pool.edition].append(self._merit(pool))
        return merits

    def rank_of(self, pool: PartnerRounds) -> str:
        """Among the programs that this study takes from the same contest."""
        merits = self._merits[pool.edition]
        if pool.score is None or len(merits) < 2:
            return ""
        merit = self._merit(pool)
        if merits[0] == merits[-1]:
            return "tied"
        ends = {merits[0]: "best", merits[-1]: "worst"}
        return ends.get(merit, f"{merits.index(merit) + 1} of {len(merits)}")

    def shared_with(self, other: "StudyReport") -> list[tuple[PartnerRounds, PartnerRounds]]:
        theirs = {(pool.edition, pool.player): pool for pool in other.pools}
        pairs = ((pool, theirs.get((pool.edition, pool.player))) for pool in self.pools)
        return [(ours, match) for ours, match in pairs if match]
