"""The statistics in plain words: what they show, and what they cannot."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from analysis.rankings.judges import Judging
from analysis.rankings.maths.concordance import Concordance
from analysis.rankings.maths.rates import (
    GAMES_TO_BE_NEAR_A_HALF,
    GAMES_TO_BEAT_TURINGS_RATE,
    NEAR_A_HALF,
    TURINGS_RATE,
    Interval,
    Rate,
    is_shown,
)
from analysis.rankings.results import ContestResult, ProgramResult
from contest.wording import counted, listed, percent, rounded

if TYPE_CHECKING:
    from analysis.rankings.maths.programs import ProgramRate

FEW_JUDGES = 5

Claim = Callable[["ProgramRate"], str]
"""Gives a sentence with {} for the programs of which it is true, or nothing."""


def against_half(tested: "ProgramRate") -> str:
    rate, is_near = tested.rate, is_shown(tested.p_near_a_half)
    if is_shown(tested.p_against_half):
        side = "more" if rate.count * 2 > rate.total else "less"
        within = ", though within 40% to 60%" * is_near
        return f"{{}} passed {side} than half the time, beyond chance{within}."
    if is_near:
        return (
            f"The rate of {{}} is shown to lie between 40% and 60%{_narrowly(rate, *NEAR_A_HALF)}."
        )
    if rate.interval and not rate.interval[0] <= 0.5 <= rate.interval[1]:
        return (
            "For {}, the difference from 50% could be chance, by a test that is stricter than"
            " the interval."
        )
    return "For {}, the difference from 50% could be chance, which is no proof of a pass."


def against_turings_rate(tested: "ProgramRate") -> str:
    if is_shown(tested.p_above_turings_rate):
        return f"{{}} beat Turing’s 30%, beyond chance{_narrowly(tested.rate, TURINGS_RATE, 1)}."
    return "These games do not show {} to be above Turing’s 30%."


def against_humans(tested: "ProgramRate") -> str:
    if not (gap := tested.against_humans):
        return ""
    if is_shown(tested.p_against_humans):
        side = "more" if gap.difference > 0 else "less"
        return f"{{}} passed {side} often than the humans, beyond chance."
    return "For {}, the difference from the humans could be chance, which is no proof of a pass."


CLAIMS = (against_humans, against_half, against_turings_rate)


def main_claim(result: ContestResult) -> Claim | None:
    """What the format's headline holds a rate against, if it goes by rates."""
    if result.format.rule != "win-rate":
        return None
    return (
        against_humans
        if result.format.question != "which" and result.humans.total
        else against_half
    )


def leaders(result: ContestResult) -> dict[str, "ProgramRate"]:
    return {str(row.program): row.tested for row in result.rows if row.place == 1}


def claimed(claims: Iterable[Claim], programs: Mapping[str, "ProgramRate"]) -> list[str]:
    """Programs of which the same is true share a sentence."""
    named = defaultdict(list)
    for claim in claims:
        for name, tested in programs.items():
            if tested.rate.total and (sentence := claim(tested)):
                named[sentence].append(name)
    return [sentence.format(listed(names)) for sentence, names in named.items()]


def about_a_program(row: ProgramResult, result: ContestResult) -> str:
    if not row.rate.total:
        return f"{row.program} has no judged game."
    claims = claimed(CLAIMS, {str(row.program): row.tested})
    return " ".join([f"{row.program} was {taken(row.rate, result)}.", *claims])


def about_the_rates(result: ContestResult) -> list[str]:
    """What the headline leaves unsaid."""
    sentences = []
    for claim in CLAIMS:
        said = leaders(result) if claim == main_claim(result) else {}
        rest = {name: it for name, it in result.tested_by_name.items() if name not in said}
        sentences += claimed([claim], rest)
    if result.humans.total:
        sentences.append(f"The {result.humans_label.lower()} were {taken(result.humans, result)}.")
    if any(0 < row.rate.total < GAMES_TO_BE_NEAR_A_HALF for row in result.rows):
        sentences.append(
            "Few games prove little. A program that truly passes half the time needs about"
            f" {GAMES_TO_BEAT_TURINGS_RATE} games to show that it beats 30%, and about"
            f" {GAMES_TO_BE_NEAR_A_HALF} to show that it lies between 40% and 60%; more, if the"
            " same people play several."
        )
    return sentences


def about_a_lead(leader: str, rival: str, is_clear: bool) -> str:
    if is_clear:
        return f"{leader}’s lead over {rival} is more than chance would explain."
    return f"{leader}’s lead over {rival} could be chance."


def about_few_judges(judges: int) -> list[str]:
    few = f"With only {counted(judges, 'judge')}, this says little about how others would judge."
    return [few] if 0 < judges < FEW_JUDGES else []


def taken(rate: Rate, result: ContestResult) -> str:
    human = "the human" if result.format.question == "which" else "a human"
    return f"taken for {human} in {in_figures(rate, 'game')}"


def _narrowly(rate: Rate, low: float, high: float) -> str:
    """Otherwise a finding would seem to contradict the interval printed beside it."""
    if rate.interval and low <= rate.interval[0] and rate.interval[1] <= high:
        return ""
    return ", but only by one-sided testing, which is less strict than the interval"


def about_the_judges(judging: Judging) -> list[str]:
    right, left = judging.everyone.right, judging.everyone.chose_left
    if not right.total:
        return ["No judge has said who was human."]
    sentences = [f"The judges were right in {in_figures(right, 'answer')}."]
    if left.total:
        bias = (
            "That is a bias towards one side"
            if is_shown(left.p_against_half)
            else "No bias towards one side is shown"
        )
        sentences.append(
            f"They took the left pane for the human in {in_figures(left, 'choice')}."
            f" {bias} ({_p(left.p_against_half or 0)})."
        )
    if (confidence := judging.everyone.mean_confidence) and right.interval:
        low, high = right.interval
        fit = "overconfident" if confidence > high else "underconfident"
        if low <= confidence <= high:
            fit = "not shown to be over- or underconfident"
        sentences.append(
            f"Their mean confidence was {percent(confidence)}, so they were {fit}."
            " Their Brier score, the mean squared gap between confidence and being right, is"
            f" {rounded(judging.brier_score or 0, 3)}: 0 is perfect, and always saying “a guess”"
            " scores 0.25."
        )
    return sentences


def about_concordance(agreement: Concordance | None) -> str:
    if agreement is None:
        return "Concordance needs two complete ballots and two players: not enough data."
    test = "Friedman’s test" if agreement.p_exact is None else "Friedman’s exact test"
    finding = "agree more than" if is_shown(agreement.p) else "are not shown to agree more than"
    return (
        f"Kendall’s W is {rounded(agreement.kendall_w, 2)}, where 0 is no agreement and 1 is"
        f" unanimity. The {agreement.ballots} ballots {finding} random ones would"
        f" ({test}, {_p(agreement.p)})."
    )


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {rounded(p, 3)}"


def _span(interval: Interval) -> str:
    return " to ".join(map(percent, interval))


def in_figures(rate: Rate, noun: str) -> str:
    assert rate.interval
    figures = f"{percent(rate.count / rate.total)}; 95% interval {_span(rate.interval)}"
    return f"{rate.count:,} of {counted(rate.total, noun)} ({figures})"
