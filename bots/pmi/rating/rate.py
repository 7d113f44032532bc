"""Chooses the evidence for a question's ratings, and puts them on the judge's scale."""

import math
from dataclasses import replace

from bots.pmi.index import Index
from bots.pmi.paper import whole
from bots.pmi.questions import RatingQuestion, Scale
from bots.pmi.rating.counted import rate_by_counts
from bots.pmi.rating.result import Rating
from bots.pmi.rating.sensations import is_sensation
from bots.pmi.rating.smoothed import rate_by_vectors


def rate(index: Index, question: RatingQuestion, evidence: str = "auto") -> list[Rating]:
    """One kind of evidence serves the whole list, so that its ratings can be compared."""
    insist = evidence == "counts" or (evidence == "auto" and not index.vectors.is_trusted)
    counted = rate_by_counts(index, question, insist)
    ratings = counted.ratings
    if not insist and (evidence == "vectors" or not counted.is_enough):
        smoothed = rate_by_vectors(index, question, is_sensation(index, question.context))
        ratings = [
            replace(rating, estimates=by_counts.estimates)
            for rating, by_counts in zip(smoothed, ratings, strict=True)
        ]
    return [replace(rating, value=_on_scale(rating, question.scale)) for rating in ratings]


def _on_scale(rating: Rating, scale: Scale) -> float:
    """Counts give whole numbers, as in the paper. Vectors keep two decimals, and their order."""
    if rating.evidence == "none":
        middle = (scale.low + scale.high) / 2
        return math.floor(middle) if scale.has_whole_steps else middle
    value = scale.place(rating.value)
    is_whole = rating.evidence == "counts" and scale.has_whole_steps
    return whole(value) if is_whole else round(value, 2)
