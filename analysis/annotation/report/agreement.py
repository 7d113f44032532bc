"""The tables of agreement, the same for a study and for a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from analysis.agreement.bootstrap import RESAMPLES
from analysis.agreement.consensus import flagged, majority_tags
from analysis.agreement.fleiss import ENOUGH_DIALOGUES, Kappa, fleiss_kappa
from analysis.agreement.pairs import Estimate, cohen_kappa, confusion, krippendorff_alpha
from analysis.agreement.ratings import Integers, Mask, Ratings
from analysis.tables import Cell, Column, Table

MAX_RATERS_COMPARED = 50
RAW = Column("Raw agreement", 1, "percent")
KAPPA_COLUMNS: list[Column | str] = [
    *("N", "Dropped", RAW, "Kappa", "95% from", "95% to"),
    *(Column("z", 1), Column("p", style="p"), "Band"),
]


@dataclass
class Agreement:
    """`categories` are in the order to show. `raters` is empty if columns are not people."""

    ratings: Ratings
    raters: Sequence[str]
    categories: Sequence[str]
    no_tag: str
    dialogues: Integers | None = None
    resamples: int = RESAMPLES

    def kappa_of(self, chosen: Mask | Integers) -> Kappa:
        dialogues = None if self.dialogues is None else self.dialogues[chosen]
        return fleiss_kappa(self.ratings.of_items(chosen), dialogues, self.resamples)

    @cached_property
    def kappa(self) -> Kappa:
        return fleiss_kappa(self.ratings, self.dialogues, self.resamples)

    @cached_property
    def alpha(self) -> Estimate:
        return krippendorff_alpha(self.ratings)

    @cached_property
    def by_item_set(self) -> dict[str, Kappa]:
        if self.no_tag not in self.ratings.categories:
            return {"All": self.kappa}
        agreed = np.array(list(map(bool, majority_tags(self.ratings, self.no_tag))), bool)
        return {
            "All": self.kappa,
            "Flagged by anyone": self.kappa_of(flagged(self.ratings, self.no_tag)),
            "With a majority tag": self.kappa_of(agreed),
        }

    @cached_property
    def by_category(self) -> dict[str, Kappa]:
        kappas = {}
        for name in self.categories:
            ratings = self.ratings.one_against_rest(name)
            kappa = kappas[name] = fleiss_kappa(ratings, self.dialogues, self.resamples)
            if kappa.complete_items and not ratings.votes[:, 0].any():
                kappa.reason = "nobody chose it"
        return kappas

    @property
    def _compared(self) -> Sequence[str]:
        return self.raters if len(self.raters) <= MAX_RATERS_COMPARED else []

    @cached_property
    def by_pair(self) -> list[tuple[str, str, Estimate]]:
        return [
            (one, other, cohen_kappa(self.ratings, first, second))
            for (first, one), (second, other) in combinations(enumerate(self._compared), 2)
        ]

    @cached_property
    def without_each(self) -> list[tuple[str, Kappa]]:
        return [
            (name, fleiss_kappa(self.ratings.without_rater(at), resamples=0))
            for at, name in enumerate(self._compared if len(self.raters) > 2 else [])
        ]

    @cached_property
    def confusions(self) -> dict[str, dict[str, int]]:
        pairs, at = confusion(self.ratings), self.ratings.categories.index
        used = [name for name in self.categories if name in self.ratings.categories]
        return {one: {other: int(pairs[at(one), at(other)]) for other in used} for one in used}

    def tables(self) -> dict[str, Table]:
        """Those that have anything to say."""
        alpha: list[Cell] = [*self.alpha[:3], _why(self.alpha.reason)]
        tables = {
            "kappa": kappa_table("Fleiss’ kappa", "Items", self.by_item_set),
            "alpha": _with_reasons(
                "Krippendorff’s alpha",
                ["N", RAW, "Alpha"],
                [alpha],
                "Nominal, on every item that has two ratings or more.",
            ),
            "features": kappa_table(
                "Kappa by feature", "Feature", self.by_category, "Each against all the others."
            ),
            "pairs": _with_reasons(
                "Cohen’s kappa for each pair",
                ["One", "Other", "N", RAW, "Kappa"],
                [[one, other, *it[:3], _why(it.reason)] for one, other, it in self.by_pair],
                "On the items that both rated.",
            ),
            "without": _with_reasons(
                "Kappa without each annotator",
                ["Without", "N", "Kappa", Column("Change", 3)],
                [
                    [name, it.complete_items, it.value, self._change(it), _why(it.reason)]
                    for name, it in self.without_each
                ],
                "A large rise points to someone who reads the codebook differently.",
            ),
            "confusion": Table(
                "Confusion between tags",
                ["Tag", *self.confusions],
                [[name, *row.values()] for name, row in self.confusions.items()],
                "Pairs of annotators who gave one item these two tags. The diagonal is agreement.",
            ),
        }
        return {key: table for key, table in tables.items() if table.rows}

    def _change(self, kappa: Kappa) -> float | None:
        if kappa.value is None or self.kappa.value is None:
            return None
        return kappa.value - self.kappa.value


def kappa_table(title: str, heading: str, kappas: dict[str, Kappa], note: str = "") -> Table:
    rows: list[list[Cell]] = [
        [
            *(name, it.complete_items, it.items - it.complete_items, it.raw_agreement, it.value),
            *(it.interval or (None, None)),
            *(it.z, it.p, it.band or "undefined", _why(it.reason)),
        ]
        for name, it in kappas.items()
    ]
    notes = [note]
    if any(it.items > it.complete_items for it in kappas.values()):
        notes.append("Items are dropped if they lack anyone’s rating.")
    by_item = [name for name, it in kappas.items() if it.resampled == "item"]
    if any(it.resampled == "dialogue" for it in kappas.values()):
        exceptions = f", or items where there are under {ENOUGH_DIALOGUES}"
        notes.append(f"Intervals resample dialogues{exceptions * bool(by_item)}.")
    elif by_item:
        notes.append("Intervals resample items.")
    return _with_reasons(title, [heading, *KAPPA_COLUMNS], rows, " ".join(notes).strip())


def _why(reason: str | None) -> str:
    return f"{reason[0].upper()}{reason[1:]}." if reason else ""


def _with_reasons(
    title: str, columns: list[Column | str], rows: list[list[Cell]], note: str
) -> Table:
    """Each row ends in a reason. That column is shown only if some figure is undefined."""
    if any(row[-1] for row in rows):
        return Table(title, [*columns, "Why undefined"], rows, note)
    return Table(title, columns, [row[:-1] for row in rows], note)
