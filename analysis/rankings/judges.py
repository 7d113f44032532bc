"""How well the judges judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from analysis.rankings.maths.rates import (
    Rate,
    forced_choice_sensitivity,
    yes_no_sensitivity,
)
from analysis.rankings.play import Game, preference


@dataclass(slots=True)
class Tally:
    """Of answers to a question: which of two was the human, or whether one partner was."""

    answers: int = 0
    right: int = 0
    about_humans: int = 0
    right_about_humans: int = 0
    with_confidence: int = 0
    confidence: int = 0
    choices: int = 0
    chose_left: int = 0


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
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    stated: Counter[tuple[int, bool]] = Counter()
    for judge, seats, confidence in games:
        tally = tallies[judge]
        # Picking the human from two is one answer, not two.
        for _, _, is_human, passed in seats[:1] if is_forced_choice else seats:
            if passed is None:
                continue
            is_right = passed == is_human
            tally.answers += 1
            tally.right += is_right
            tally.about_humans += is_human
            tally.right_about_humans += is_human and is_right
            if confidence is not None:
                tally.with_confidence += 1
                tally.confidence += confidence
                stated[confidence, is_right] += 1
        if choice := preference(seats):
            tally.choices += 1
            tally.chose_left += choice[0].side == "left"

    total = Tally(
        *(sum(getattr(one, name) for one in tallies.values()) for name in Tally.__slots__)
    )
    by_confidence = {
        level: Rate(stated[level, True], stated[level, True] + stated[level, False])
        for level in sorted({level for level, _ in stated})
    }
    error = sum(count * (level / 100 - right) ** 2 for (level, right), count in stated.items())
    return Judging(
        _record(total, is_forced_choice),
        {judge: _record(tallies[judge], is_forced_choice) for judge in sorted(tallies)},
        by_confidence,
        error / stated.total() if stated else None,
    )


def _record(tally: Tally, is_forced_choice: bool) -> Record:
    right = Rate(tally.right, tally.answers)
    if is_forced_choice:
        sensitivity = forced_choice_sensitivity(right)
    else:
        about_programs = tally.answers - tally.about_humans
        fooled = about_programs - (tally.right - tally.right_about_humans)
        humans_passed = Rate(tally.right_about_humans, tally.about_humans)
        sensitivity = yes_no_sensitivity(humans_passed, Rate(fooled, about_programs))
    confidence = tally.confidence / tally.with_confidence / 100 if tally.with_confidence else None
    return Record(right, sensitivity, Rate(tally.chose_left, tally.choices), confidence)
