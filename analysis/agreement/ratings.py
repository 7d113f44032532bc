"""Who gave which item which category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]

MISSING = -1


@dataclass(frozen=True)
class Ratings:
    """`codes` has a row an item and a column a rater: a position in `categories`, or MISSING.

    Keep the categories sorted, so that the same ratings always draw the same resamples.
    """

    codes: Integers
    categories: Sequence[str]

    @classmethod
    def from_columns(cls, columns: Sequence[Sequence[str]]) -> "Ratings":
        """A column of labels for each rater. An empty label is a missing rating."""
        categories = sorted(set().union(*columns) - {""})
        code_of = {"": MISSING} | {label: code for code, label in enumerate(categories)}
        coded = [np.fromiter(map(code_of.__getitem__, column), np.int16) for column in columns]
        return cls(np.column_stack(coded), categories)

    @property
    def raters(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def votes(self) -> Integers:
        """A row an item and a column a category: how many raters chose it."""
        items, width = len(self.codes), len(self.categories) + 1
        cells = self.codes + (np.arange(items) * width + 1)[:, None]
        return np.bincount(cells.ravel(), minlength=items * width).reshape(items, width)[:, 1:]

    @property
    def complete(self) -> Mask:
        """The items that every rater rated."""
        return self.votes.sum(axis=1) == self.raters

    def votes_for(self, category: str) -> Integers:
        if category not in self.categories:
            return np.zeros(len(self.codes), int)
        return self.votes[:, self.categories.index(category)]

    def of_items(self, chosen: Mask | Integers) -> "Ratings":
        return Ratings(self.codes[chosen], self.categories)

    def without_rater(self, rater: int) -> "Ratings":
        return Ratings(np.delete(self.codes, rater, axis=1), self.categories)

    def one_against_rest(self, category: str) -> "Ratings":
        is_other = np.array([name != category for name in self.categories], int)
        # MISSING, as an index, picks the last entry.
        return Ratings(np.append(is_other, MISSING)[self.codes], (category, f"not {category}"))
