"""A study's rates by condition and program, its contrasts and its trend, from one set of games."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analysis.rankings.experiment.comparisons import Comparison, Group
from analysis.rankings.experiment.order import JudgesTurn
from analysis.rankings.judges import accuracy_in
from analysis.rankings.maths.clusters import clustered_rate, compared
from analysis.rankings.maths.programs import ProgramRate, rates_tested
from analysis.rankings.maths.rates import Difference, Outcomes, Rate, holm
from analysis.rankings.maths.trend import clustered_trend
from analysis.rankings.play import CountedPairing
from analysis.rankings.samples import Outcome, hidden_human, rate_of
from contest.formats.format import Format


class ConditionRates(NamedTuple):
    programs: Rate
    humans: Rate
    """Empty under a forced choice, where it is only the programs' turned round."""
    judges_right: Rate


class ComparisonResult(NamedTuple):
    of: Comparison
    first: Rate
    second: Rate | None
    gap: Difference | None
    p_adjusted: float | None


class Trend(NamedTuple):
    format: Format
    by_game: dict[int, Rate]
    slope: Difference | None


@dataclass(frozen=True)
class Estimates:
    cells: dict[tuple[str, str], ProgramRate]
    """By condition and program, for those that have a verdict."""
    programs: dict[tuple[Format, str], Rate]
    conditions: dict[str, ConditionRates]
    comparisons: list[ComparisonResult]
    trends: list[Trend]


class _ProgramVerdict(NamedTuple):
    condition: str
    program: str
    judges_game: int
    outcome: Outcome


def estimates_from(
    games: Sequence[CountedPairing],
    names: Mapping[int, str],
    formats: Mapping[str, Format],
    comparisons: Sequence[Comparison],
    turns: Mapping[int, JudgesTurn],
) -> Estimates:
    verdicts, humans, played = [], defaultdict(list), defaultdict(list)
    for game in games:
        played[game.condition].append(game)
        for pane in game.seats:
            if pane.taken_for_human is None:
                continue
            outcome = pane.taken_for_human, game.judge, hidden_human(game, pane)
            if not pane.is_human:
                turn = turns[pane.pairing].as_judge
                verdicts.append(_ProgramVerdict(game.condition, names[pane.player], turn, outcome))
            elif game.format.question != "which":
                humans[game.condition].append(outcome)
    cells, programs = defaultdict(list), defaultdict(list)
    for one in verdicts:
        cells[one.condition, one.program].append(one.outcome)
        programs[formats[one.condition], one.program].append(one.outcome)
    conditions = {
        name: ConditionRates(
            rate_of(one.outcome for one in verdicts if one.condition == name),
            rate_of(humans[name]),
            accuracy_in(played[name], is_forced_choice=format_.question == "which"),
        )
        for name, format_ in formats.items()
    }
    return Estimates(
        rates_tested({cell: Outcomes.of(own) for cell, own in cells.items()}),
        {key: rate_of(own) for key, own in programs.items()},
        conditions,
        _compare(comparisons, verdicts),
        [
            _trend(format_, [one for one in verdicts if formats[one.condition] == format_])
            for format_ in dict.fromkeys(formats.values())
        ],
    )


def _compare(
    comparisons: Sequence[Comparison], verdicts: list[_ProgramVerdict]
) -> list[ComparisonResult]:
    def among(group: Group) -> Outcomes:
        return Outcomes.of(it.outcome for it in verdicts if group.holds(it.condition, it.program))

    sides = [(among(one.first), one.second and among(one.second)) for one in comparisons]
    gaps = [compared(*pair) for pair in sides]
    ps = [gap and gap.p for gap in gaps]
    # A contrast that was added later must not change the verdict on one that was declared.
    declared = holm([None if one.is_late else p for one, p in zip(comparisons, ps, strict=True)])
    return [
        ComparisonResult(
            one,
            clustered_rate(first),
            second and clustered_rate(second),
            gap,
            among_all if one.is_late else among_declared,
        )
        for one, (first, second), gap, among_declared, among_all in zip(
            comparisons, sides, gaps, declared, holm(ps), strict=True
        )
    ]


def _trend(format_: Format, verdicts: list[_ProgramVerdict]) -> Trend:
    by_game = defaultdict(list)
    for one in verdicts:
        by_game[one.judges_game].append(one.outcome)
    outcomes = Outcomes.of(one.outcome for one in verdicts)
    return Trend(
        format_,
        {number: rate_of(by_game[number]) for number in sorted(by_game)},
        clustered_trend(outcomes, [one.judges_game for one in verdicts]),
    )
