"""A study's own tables. They name programs and conditions, and no person."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.rankings.maths.rates import Difference, Rate
from analysis.rankings.rate_tables import ABOUT_INTERVALS, INTERVAL, rate_cells, rate_columns
from analysis.rankings.results import ContestResult
from analysis.tables import Cell, Column, Table
from contest.formats.format import Format

if TYPE_CHECKING:
    from analysis.rankings.experiment.estimates import Estimates
    from analysis.rankings.experiment.results import StudyResult

P, CORRECTED_P = Column("p", style="p"), Column("Corrected p", style="p")


def study_tables(result: ContestResult) -> dict[str, Table]:
    if not (study := result.study):
        return {}
    tables = {}
    if study.has_conditions:
        tables["conditions"] = _side_by_side(result, study)
        tables["cells"] = _each_cell(result, study)
        tables["condition_totals"] = _each_condition(study)
    tables |= {"contrasts": _contrasts(study), "trend": _trend(study), "flow": _flow(study)}
    if study.without_exclusions:
        tables["without_exclusions"] = _with_and_without(study, study.without_exclusions)
    return {key: table for key, table in tables.items() if table.rows}


def rate_title(format_: Format) -> str:
    return "win rate" if format_.question == "which" else "pass rate"


def rates_by_condition(result: ContestResult, study: "StudyResult") -> dict[str, list[Rate]]:
    """For each program, in the order of the conditions. The humans are apart."""
    cells = study.analysed.cells
    return {
        name: [cells[one, name].rate if (one, name) in cells else Rate() for one in study.formats]
        for name in result.tested_by_name
    }


def _figure_columns(group: str, value: str) -> list[Column]:
    low, high = (replace(one, title=f"{group} {one.title}", group=group) for one in INTERVAL)
    games = Column(f"{group} games", group=group)
    return [Column(f"{group} {value}", 0, "percent", group), low, high, games]


def _figure_cells(rate: Rate) -> list[Cell]:
    return [rate.value, *(rate.interval or (None, None)), rate.total]


def _side_by_side(result: ContestResult, study: "StudyResult") -> Table:
    columns: list[Column | str] = ["Program"]
    for name, format_ in study.formats.items():
        columns += _figure_columns(f"{name}:", rate_title(format_))
    rates = list(rates_by_condition(result, study).items())
    overall = [row.rate for row in result.rows]
    humans = [one.humans for one in study.analysed.conditions.values()]
    if any(rate.total for rate in humans):
        rates.append((result.humans_label, humans))
        overall.append(result.humans)
    rows = [[name, *(c for rate in own for c in _figure_cells(rate))] for name, own in rates]
    if not study.mixes_formats:
        columns.append(Column("All", 0, "percent"))
        rows = [[*row, rate.value] for row, rate in zip(rows, overall, strict=True)]
    note = f"A program’s rate is how often it was taken for a human. {ABOUT_INTERVALS}"
    return Table("Rates by program and condition", columns, rows, note)


def _each_cell(result: ContestResult, study: "StudyResult") -> Table:
    columns = ["Condition", "Program", *rate_columns("Taken for human", "Games", "Rate")]
    columns += [Column("p, not 50%", style="p"), Column("Corrected p, not 50%", style="p")]
    rows = [
        [condition, name, *rate_cells(it.rate), it.rate.p_against_half, it.p_against_half]
        for condition in study.formats
        for name in result.tested_by_name
        if (it := study.analysed.cells.get((condition, name)))
    ]
    note = "The corrected p allows for the number of rows."
    return Table("Each program in each condition", columns, rows, note)


def _each_condition(study: "StudyResult") -> Table:
    columns: list[Column | str] = ["Condition", "Format"]
    columns += _figure_columns("Programs:", "rate") + _figure_columns("Judges:", "accuracy")[:3]
    rows = [
        [
            name,
            study.formats[name].label,
            *_figure_cells(it.programs),
            *_figure_cells(it.judges_right)[:3],
        ]
        for name, it in study.analysed.conditions.items()
    ]
    return Table(
        "Each condition", columns, rows, "All of a condition’s programs are counted together."
    )


def _gap_cells(gap: Difference | None) -> list[Cell]:
    return [gap.difference, *gap.interval] if gap else [None] * 3


def _contrasts(study: "StudyResult") -> Table:
    columns: list[Column | str] = ["Contrast", "Declared"]
    for group in ("First", "Second"):
        columns += [Column(f"{group} rate", 0, "percent"), f"{group} games"]
    columns += [Column("Difference", 0, "percent"), *INTERVAL, P, CORRECTED_P]
    rows = [
        [
            *(it.of.name, "After opening" if it.of.is_late else "In advance"),
            *(it.first.value, it.first.total),
            *((it.second.value, it.second.total) if it.second else (0.5, None)),
            *(*_gap_cells(it.gap), it.gap and it.gap.p, it.p_adjusted),
        ]
        for it in study.analysed.comparisons
    ]
    note = (
        "Differences are in percentage points. The corrected p allows for making several"
        " comparisons: those declared in advance or, for one added later, all of them."
    )
    return Table("Contrasts", columns, rows, note)


def _trend(study: "StudyResult") -> Table:
    columns = ["Format", "Judge’s game", *rate_columns("Taken for human", "Games", "Rate")]
    rows = [
        [trend.format.label * study.mixes_formats, number, *rate_cells(rate)]
        for trend in study.analysed.trends
        for number, rate in trend.by_game.items()
        if len(trend.by_game) > 1
    ]
    note = "All programs together. The trend compares each judge only with themselves."
    return Table("Over a judge’s games", columns, rows, note)


def _flow(study: "StudyResult") -> Table:
    conditions = list(study.formats) if study.has_conditions else []
    rows: list[list[Cell]] = [
        [step.label, *(step.by_condition[one] for one in conditions), step.by_condition.total()]
        for step in study.flow
        if step.by_condition.total() or not step.is_loss
    ]
    note = (
        "Each is counted under the first reason that fits. People who declined to take part are"
        " not recorded."
    )
    return Table("From joining to analysis", ["Step", *conditions, "All"], rows, note)


def _with_and_without(study: "StudyResult", everything: "Estimates") -> Table:
    def figures(estimates: "Estimates") -> Iterator[tuple[tuple[str, ...], list[Cell]]]:
        """A key's first three parts are shown. Any fourth tells apart those that look alike."""
        for (format_, name), rate in sorted(estimates.programs.items(), key=lambda it: it[0][1]):
            where = format_.label if study.mixes_formats else "All"
            yield ("Rate", name, where), _figure_cells(rate)
        for (condition, name), it in sorted(estimates.cells.items()) * study.has_conditions:
            yield ("Rate", name, condition, "alone"), _figure_cells(it.rate)
        for at, one in enumerate(estimates.comparisons):
            games = one.first.total + (one.second.total if one.second else 0)
            yield ("Contrast", one.of.name, "", str(at)), [*_gap_cells(one.gap), games]
        for trend in estimates.trends:
            games = sum(rate.total for rate in trend.by_game.values())
            where = trend.format.label if study.mixes_formats else "All"
            if trend.slope:
                yield ("Trend", "All programs", where), [*_gap_cells(trend.slope), games]

    analysed = dict(figures(study.analysed))
    rows = [
        [*key[:3], *analysed.get(key, _figure_cells(Rate())), *cells]
        for key, cells in figures(everything)
    ]
    columns: list[Column | str] = ["Figure", "Of", "In"]
    columns += _figure_columns("With:", "value") + _figure_columns("Without:", "value")
    note = (
        "“With” applies the exclusions, as every other table does. “Without” keeps the excluded"
        " games. Voided games are in neither."
    )
    return Table("With and without the exclusions", columns, rows, note)
