"""A study's contrasts, trend and exclusions, in plain words."""

from typing import TYPE_CHECKING

from analysis.rankings.maths.rates import Difference, is_shown
from contest.formats.format import Format
from contest.wording import counted, percent, rounded

if TYPE_CHECKING:
    from analysis.rankings.experiment.estimates import ComparisonResult, Trend
    from analysis.rankings.experiment.results import StudyResult


def main_finding(study: "StudyResult") -> list[str]:
    """The first contrast that was declared in advance is what the study was for."""
    declared = [one for one in study.analysed.comparisons if not one.of.is_late]
    return about_a_comparison(declared[0]) if declared and declared[0].gap else []


def about_a_comparison(result: "ComparisonResult") -> list[str]:
    name = result.of.name + ", added after the study opened" * result.of.is_late
    if not (gap := result.gap):
        return [f"{name}: one of its groups has no game."]
    first, second = result.first.value or 0, result.second.value or 0 if result.second else 0.5
    claim = "is more than chance would explain"
    if not is_shown(result.p_adjusted):
        claim = "could be chance"
        if not gap.interval[0] <= 0 <= gap.interval[1]:
            claim += ", by the corrected test, which is stricter than the interval"
    return [
        f"{name}: taken for human in {percent(first)} of games, against {percent(second)}.",
        f"The difference, {_points(gap, 0)}, {claim}.",
    ]


def about_a_trend(trend: "Trend", study: "StudyResult") -> str:
    where = f"{trend.format.label}: " * study.mixes_formats
    if not (slope := trend.slope):
        return f"{where}There are too few judges with differing verdicts to show a trend."
    claim = "Judges are not shown to change with practice."
    if is_shown(slope.p):
        side = "less" if slope.difference < 0 else "more"
        claim = f"With practice, judges took programs for human {side} often."
    return (
        f"{where}{claim} From a judge’s game to their next, the rate moved by {_points(slope, 1)}."
    )


def basis_of(study: "StudyResult") -> list[str]:
    """Which games the figures rest on. Every page and table says so."""
    said = []
    if study.games_excluded:
        said.append(
            f"The figures rest on {counted(study.games_analysed, 'game')}. The study’s rules for"
            f" excluding games left out another {study.games_excluded:,}."
        )
    elif study.declares_exclusions:
        said.append("The study’s rules for excluding games left none out.")
    if study.changed_exclusions:
        said.append("The rules for excluding people were changed after the study opened.")
    return said


def about_formats(study: "StudyResult", ranked: Format) -> list[str]:
    said = (
        "The conditions differ in format, and formats are never pooled. The ranking, its rates and"
        f" the judges’ figures are of the {ranked.label} games alone."
    )
    return [said] * study.mixes_formats


def _points(gap: Difference, places: int) -> str:
    value, low, high = (
        f"{rounded(100 * one, places) + 0}".replace("-", "−")
        for one in (gap.difference, *gap.interval)
    )
    return f"{value} points (95% interval {low} to {high})"
