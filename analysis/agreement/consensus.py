"""What the panel says of each item."""

import numpy as np

from analysis.agreement.ratings import Integers, Mask, Ratings

NO_MAJORITY = -1


def votes_needed(raters: int) -> int:
    return raters // 2 + 1


def majority(ratings: Ratings) -> Integers:
    """The category that more than half of the whole panel chose, or NO_MAJORITY."""
    chosen = np.full(len(ratings.codes), NO_MAJORITY)
    items, categories = np.nonzero(ratings.votes >= votes_needed(ratings.raters))
    chosen[items] = categories
    return chosen


def majority_tags(ratings: Ratings, no_tag: str) -> list[str]:
    """Each item's agreed feature. It is empty without a majority, or with one for no tag."""
    names = [*("" if name == no_tag else name for name in ratings.categories), ""]
    return [names[code] for code in majority(ratings).tolist()]


def flagged(ratings: Ratings, no_tag: str) -> Mask:
    """Items to which anyone gave a feature."""
    return ratings.votes.sum(axis=1) > ratings.votes_for(no_tag)


def contested(ratings: Ratings) -> Mask:
    """Items on which raters differ. One who has not got there yet differs with nobody."""
    return np.count_nonzero(ratings.votes, axis=1) > 1


def disputed(ratings: Ratings) -> Mask:
    return contested(ratings) & (majority(ratings) == NO_MAJORITY)
