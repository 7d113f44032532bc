"""Turney's formulas, exactly. Each takes `hits`, so that the paper's own counts can be fed in."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bots.pmi.words import STOP_WORDS, words_of

Hits = Callable[[str], int]
NO_EVIDENCE_RATING = 5


@dataclass(frozen=True)
class Count:
    query: str
    hits: int


@dataclass(frozen=True)
class Estimate:
    """p(event | given), as the ratio of two counts."""

    event: str
    given: str
    numerator: Count
    denominator: Count

    @property
    def value(self) -> float:
        """Zero where the condition was never seen, so that such a choice never wins."""
        return self.numerator.hits / self.denominator.hits if self.denominator.hits else 0.0


def _estimate(hits: Hits, event: str, given: str, numerator: str, denominator: str) -> Estimate:
    total = hits(denominator)
    # The numerator's documents are among the denominator's.
    part = hits(numerator) if total else 0
    return Estimate(event, given, Count(numerator, part), Count(denominator, total))


def score1(hits: Hits, problem: str, choice: str) -> Estimate:
    """Equation 3."""
    return _estimate(hits, problem, choice, f"{problem} AND {choice}", choice)


def score2(hits: Hits, problem: str, choice: str) -> Estimate:
    """Equations 4 and 13 to 15."""
    return _estimate(hits, problem, choice, f"{problem} NEAR {choice}", choice)


def score3(hits: Hits, problem: str, choice: str) -> Estimate:
    """Equation 5."""
    return score4(hits, problem, choice, context=None)


def score4(hits: Hits, problem: str, choice: str, context: str | None) -> Estimate:
    """Equation 6. With no context it is score3."""
    together, alone = _unnegated((problem, choice), choice, context)
    return _estimate(hits, problem, choice, together, alone)


def pole_score(hits: Hits, pole: str, item: str, context: str | None) -> Estimate:
    """Equations 19 and 20: score4, with the item written first."""
    together, alone = _unnegated((item, pole), item, context)
    return _estimate(hits, pole, item, together, alone)


def _unnegated(pair: tuple[str, str], given: str, context: str | None) -> tuple[str, str]:
    (a, b), within = pair, f" AND {context}" if context else ""
    return (
        f'({a} NEAR {b}){within} AND NOT (({a} OR {b}) NEAR "not")',
        f'{given}{within} AND NOT ({given} NEAR "not")',
    )


def name_score(hits: Hits, name: str, bearer: str, context: str | None) -> Estimate:
    """Equations 7 to 9: how often a name that starts the same way stands near its bearer."""
    pattern = name[:3].capitalize() + ("*" if len(name) >= 3 else "")
    within = f" AND {context}" if context else ""
    return _estimate(hits, pattern, bearer, f"({bearer} NEAR {pattern}){within}", bearer + within)


def choose_context(hits: Hits, problem: str, choices: Sequence[str], sentence: str) -> str | None:
    """The sentence's word with the best score3 for the problem. None if several all score 0."""
    excluded = STOP_WORDS.union(*(words_of(text) for text in (problem, *choices)))
    scores = {
        word: score3(hits, problem, word).value
        for word in dict.fromkeys(words_of(sentence))
        if word not in excluded
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and (scores[best] > 0 or len(scores) == 1) else None


def linear_map(estimates: Sequence[float]) -> list[float]:
    """The smallest becomes 1 and the largest 10. Equal estimates say nothing, so each gets 5.

    It works from two significant figures, as the paper does: from exact ratios, the rating that
    the paper prints as 4 would be 4.53.
    """
    estimates = [float(f"{estimate:.2g}") for estimate in estimates]
    low, high = min(estimates), max(estimates)
    if low == high:
        return [NO_EVIDENCE_RATING] * len(estimates)
    return [1 + 9 * (estimate - low) / (high - low) for estimate in estimates]


def pole_map(high: float, low: float) -> float:
    """Equation 21, from the probabilities of the words at the scale's two ends."""
    return 1 + 9 * high / (high + low) if high or low else NO_EVIDENCE_RATING


def whole(rating: float) -> int:
    """Rounds halves up, as people do."""
    return math.floor(rating + 0.5)
