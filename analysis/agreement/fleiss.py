"""Fleiss' kappa (1971), its test against chance, and its bootstrap interval."""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from analysis.agreement.bands import band_of
from analysis.agreement.bootstrap import RESAMPLES, distinct_rows, resampled_totals
from analysis.agreement.ratings import Integers, Ratings

ENOUGH_DIALOGUES = 10


@dataclass
class Kappa:
    """Wherever a figure is None, `reason` says why."""

    items: int
    complete_items: int
    raw_agreement: float | None = None
    value: float | None = None
    z: float | None = None
    p: float | None = None
    interval: tuple[float, float] | None = None
    resampled: str | None = None
    reason: str | None = None

    @property
    def dropped(self) -> int:
        return self.items - self.complete_items

    @property
    def band(self) -> str | None:
        return None if self.value is None else band_of(self.value)


def fleiss_kappa(
    ratings: Ratings, dialogues: Integers | None = None, resamples: int = RESAMPLES
) -> Kappa:
    """On the items that every rater rated. `dialogues` numbers each item's dialogue."""
    raters, complete = ratings.raters, ratings.complete
    votes = ratings.votes[complete]
    # A category that nobody chose changes no figure, and must not change the resamples.
    votes = votes[:, votes.any(axis=0)]
    kappa = Kappa(len(complete), len(votes))
    if raters < 2:
        kappa.reason = "agreement needs at least two raters"
    elif not kappa.items:
        kappa.reason = "there are no items"
    elif not kappa.complete_items:
        kappa.reason = "no item has a rating from every rater"
    elif votes.shape[1] == 1:
        kappa.raw_agreement = 1.0
        kappa.reason = "every rating is the same, so chance alone would agree as well"
    else:
        patterns, frequencies = distinct_rows(votes)
        totals = frequencies @ _tallies(patterns)
        kappa.raw_agreement = float(_raw_agreement(totals, raters))
        kappa.value = float(_kappa(totals, raters))
        kappa.z = kappa.value / _error_under_chance(totals, raters)
        kappa.p = erfc(abs(kappa.z) / sqrt(2))
        if resamples and kappa.complete_items < 2:
            kappa.reason = "an interval needs at least two items"
        elif resamples:
            by_dialogue = dialogues is not None and _by_dialogue(votes, dialogues[complete])
            units = by_dialogue or (_tallies(patterns), frequencies)
            kappa.interval = _interval(kappa.value, resampled_totals(*units, resamples), raters)
            kappa.resampled = "dialogue" if by_dialogue else "item"
    return kappa


def _tallies(votes: Integers) -> Integers:
    """All that kappa needs of an item, in a form that adds up: agreeing pairs, then its votes."""
    return np.column_stack([(votes * (votes - 1)).sum(axis=1), votes])


def _raw_agreement(totals: NDArray, raters: int) -> NDArray:
    return totals[..., 0] / (totals[..., 1:].sum(axis=-1) * (raters - 1))


def _kappa(totals: NDArray, raters: int) -> NDArray:
    shares = totals[..., 1:] / totals[..., 1:].sum(axis=-1, keepdims=True)
    chance = (shares**2).sum(axis=-1)
    return (_raw_agreement(totals, raters) - chance) / (1 - chance)


def _error_under_chance(totals: Integers, raters: int) -> float:
    """Fleiss, Nee and Landis (1979), as in R's irr. It suits a test, not an interval."""
    ratings = int(totals[1:].sum())
    p = totals[1:] / ratings
    q = 1 - p
    spread = float((p * q).sum())
    variance = 2 * (spread**2 - float((p * q * (q - p)).sum())) / (ratings * (raters - 1))
    return sqrt(variance) / spread


def _by_dialogue(votes: Integers, dialogues: Integers) -> tuple[Integers, Integers] | None:
    present, position = np.unique(dialogues, return_inverse=True)
    if len(present) < ENOUGH_DIALOGUES:
        return None
    sums = [np.bincount(position, weights=column) for column in _tallies(votes).T]
    return distinct_rows(np.column_stack(sums).astype(np.int64))


def _interval(estimate: float, totals: Integers, raters: int) -> tuple[float, float]:
    ordered = np.sort(_kappa(totals[np.count_nonzero(totals[:, 1:], axis=1) > 1], raters))
    # A resample with one category has no kappa, and counts against both ends. Were those left
    # out, a tag given to a single item would get an interval of almost no width.
    depth = round(len(totals) * 0.025) - (len(totals) - len(ordered))
    low, high = ordered[[depth - 1, -depth]].tolist() if depth > 0 else (-1 / (raters - 1), 1.0)
    # Few items in many categories can put nearly every resample below the estimate.
    return min(low, estimate), max(high, estimate)
