"""How well the judges judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analysis.rankings.maths.rates import (
    Rate,
    forced_choice_sensitivity,
    pooled,
    rate_of,
    yes_no_sensitivity,
)
from analysis.rankings.play import Game
from judging.models import Side


class Answer(NamedTuple):
    """To one question: which of two was the human, or whether one partner was."""

    is_right: bool
    about_a_human: bool
    confidence: int | None


@dataclass(frozen=True)
class Record:
    right: Rate
    sensitivity: float | None
    chose_left: Rate
    """Of the verdicts that took just one of two panes for a human."""
    mean_confidence: float | None


@dataclass(frozen=True)
class Judging:
    everyone: Record
    by_judge: dict[int, Record]
    by_confidence: dict[int, Rate]
    brier_score: float | None


def judging_of(games: Iterable[Game], is_forced_choice: bool) -> Judging:
    answers: defaultdict[int, list[Answer]] = defaultdict(list)
    lefts: defaultdict[int, list[bool]] = defaultdict(list)
    for game in games:
        seats = game.judged_seats
        answers[game.judge] += [
            Answer(seat.is_judged_rightly, seat.is_human, game.confidence)
            # Picking the human from two is one answer, not two.
            for seat in (seats[:1] if is_forced_choice else seats)
        ]
        if len(seats) == 2 and seats[0].taken_for_human != seats[1].taken_for_human:
            lefts[game.judge].append(seats[0].taken_for_human == (seats[0].side == Side.LEFT))

    chose_left = {judge: rate_of(lefts[judge]) for judge in answers}
    by_judge = {
        judge: _record(answers[judge], chose_left[judge], is_forced_choice)
        for judge in sorted(answers)
    }
    every_answer = [answer for given in answers.values() for answer in given]
    everyone = _record(every_answer, pooled(chose_left.values()), is_forced_choice)

    stated = Counter((a.confidence, a.is_right) for a in every_answer if a.confidence is not None)
    by_confidence = {
        level: Rate(stated[level, True], stated[level, True] + stated[level, False])
        for level in sorted({level for level, _ in stated})
    }
    error = sum(count * (level / 100 - right) ** 2 for (level, right), count in stated.items())
    return Judging(everyone, by_judge, by_confidence, error / stated.total() if stated else None)


def _record(answers: Sequence[Answer], chose_left: Rate, is_forced_choice: bool) -> Record:
    right = rate_of(answer.is_right for answer in answers)
    if is_forced_choice:
        sensitivity = forced_choice_sensitivity(right)
    else:
        sensitivity = yes_no_sensitivity(
            rate_of(answer.is_right for answer in answers if answer.about_a_human),
            rate_of(not answer.is_right for answer in answers if not answer.about_a_human),
        )
    stated = [answer.confidence for answer in answers if answer.confidence is not None]
    return Record(
        right, sensitivity, chose_left, sum(stated) / len(stated) / 100 if stated else None
    )
