"""Ratings by the paper's own queries, and whether their counts are enough to go on."""

import re
from dataclasses import dataclass

from bots.pmi import paper
from bots.pmi.index import Index
from bots.pmi.paper import Estimate, Hits
from bots.pmi.questions import Item, RatingQuestion
from bots.pmi.rating.result import Rating
from bots.pmi.reading.lists import without_article
from bots.pmi.words import STOP_WORDS, words_of

ENOUGH_HITS = 5
ENOUGH_EXPECTED = 3
"""An item counts as worse than the best only if, were it as good, it would have this many hits."""
REFERENCE_ITEMS = 20
_PREPOSITION = re.compile(r" (?:in|on|at|of|from|with|for|who|that|which) ", re.I)


@dataclass(frozen=True)
class Counted:
    ratings: list[Rating]
    is_enough: bool


def rate_by_counts(index: Index, question: RatingQuestion, insist: bool) -> Counted:
    """Unless told to `insist`, it spares the reference queries for counts too few to use."""
    has_purposes = any(item.purpose for item in question.items)
    if question.quality.low and not has_purposes:
        return by_poles(index.hits, question)
    estimates = [estimate(index.hits, item, question) for item in question.items]
    is_enough = _can_be_compared(estimates)
    reference = []
    if len(estimates) == 1 and (is_enough or insist):
        reference = [
            estimate(index.hits, stand_in, question).value
            for stand_in in _stand_ins(index, question.items[0])
        ]
    return Counted(by_linear_map(question, estimates, reference), is_enough)


def _phrase(text: str) -> str:
    return " ".join(words_of(without_article(text)) or words_of(text))


def by_poles(hits: Hits, question: RatingQuestion) -> Counted:
    """Equations 19 to 21."""
    poles = _phrase(question.quality.high), _phrase(question.quality.low or "")
    # People say "good" near everything: with no context word, the rule gives war 9 out of 10.
    ratings, is_enough = [], bool(question.context)
    for item in question.items:
        thing, context = _phrase(item.thing), _phrase(question.context) or None
        high, low = (paper.pole_score(hits, pole, thing, context) for pole in poles)
        found = high.numerator.hits + low.numerator.hits
        is_enough &= found >= ENOUGH_HITS
        detail = (
            f"{high.numerator.hits:,} near “{poles[0]}” and {low.numerator.hits:,} near "
            f"“{poles[1]}”, of {high.denominator.hits:,} documents."
        )
        value = paper.pole_map(high.value, low.value)
        ratings.append(Rating(item, value, "counts" if found else "none", detail, (high, low)))
    return Counted(ratings, is_enough)


def estimate(hits: Hits, item: Item, question: RatingQuestion) -> Estimate:
    """Equations 7 to 9 for a name, and 13 to 15 for anything else."""
    if item.is_name and words_of(item.purpose):
        name = "".join(filter(str.isalnum, words_of(item.thing)[0]))
        return paper.name_score(hits, name, *bearer_and_context(item.purpose))
    purpose = _phrase(item.purpose) or _phrase(question.quality.high)
    return paper.score2(hits, purpose, _phrase(item.thing))


def bearer_and_context(description: str) -> tuple[str, str | None]:
    """The head noun, and the nearest word to it that is no proper noun and no possessive."""
    words = [word for word in description.split() if words_of(word)]
    before_preposition = [*filter(words_of, _PREPOSITION.split(description)[0].split())]
    head = max(0, len(before_preposition) - 1)
    has_cases = not description.isupper()
    others = [
        (abs(n - head), _phrase(word))
        for n, word in enumerate(words)
        if n != head
        and word.lower() not in STOP_WORDS
        and not (has_cases and word[0].isupper())
        and not re.search(r"['’]s?$", word, re.I)
    ]
    return _phrase(words[head]), min(others)[1] if others else None


def by_linear_map(
    question: RatingQuestion, estimates: list[Estimate], reference: list[float]
) -> list[Rating]:
    values = paper.linear_map([*(each.value for each in estimates), *reference])
    any_hits = any(each.numerator.hits for each in estimates)
    ratings = []
    for item, each, value in zip(question.items, estimates, values, strict=False):
        detail = f"{each.numerator.hits:,} of {each.denominator.hits:,} documents"
        detail += f", set among {len(reference)} ordinary words." if reference else "."
        if not (any_hits and each.denominator.hits):
            ratings.append(Rating(item, paper.NO_EVIDENCE_RATING, "none", detail, (each,)))
        else:
            value = 11 - value if question.quality.sign < 0 else value
            ratings.append(Rating(item, value, "counts", detail, (each,)))
    return ratings


def _can_be_compared(estimates: list[Estimate]) -> bool:
    best = max(estimates, key=lambda each: each.value)
    return best.numerator.hits >= ENOUGH_HITS and all(
        each.denominator.hits * best.value >= ENOUGH_EXPECTED for each in estimates
    )


def _stand_ins(index: Index, item: Item) -> list[Item]:
    """Ordinary words in the item's place: alone, it would be its own highest and lowest."""
    vectors = index.vectors
    taken = vectors.known_rows(words_of(f"{item.thing} {item.purpose}"))
    rows = [row for row in vectors.reference_rows if row not in taken]
    words = [vectors.words[row] for row in rows[:: len(rows) // REFERENCE_ITEMS or 1]]
    # A name is scored given its bearer, and any other thing's purpose given the thing.
    if item.is_name:
        return [Item(word, item.thing, word, True) for word in words[:REFERENCE_ITEMS]]
    return [Item(word, word, item.purpose) for word in words[:REFERENCE_ITEMS]]
