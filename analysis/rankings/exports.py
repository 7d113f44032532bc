"""A result as tables to take away: the ranking for scripts, and the page's tables for a paper."""

from collections.abc import Iterator
from dataclasses import replace

from django.http import HttpResponseBase

from analysis.downloads import download_tables
from analysis.rankings import findings
from analysis.rankings.caveats import SIMULATED_PEOPLE, caveats_of
from analysis.rankings.experiment.findings import about_a_trend, about_formats, basis_of
from analysis.rankings.naming import Naming
from analysis.rankings.outcome import headline
from analysis.rankings.results import ContestResult
from analysis.rankings.tables import all_tables, as_float
from analysis.tables import Cell, Table

# Scripts read these by name and by position: add to the end only.
RANKING_COLUMNS = {
    "place": "1 is best, and exact ties share a place. Empty for a program with no score.",
    "program": "The program's name.",
    "mean_rank": "The score where the rule is mean-rank, and otherwise empty.",
    "ballots": "Complete ballots that rank it.",
    "judges": "Judges with a pairing that counts.",
    "taken_for_human": "Games in which it was taken for a human.",
    "verdicts": "Games in which it was judged.",
    "simulated_people": "How many of the contest's participants were simulated.",
    "rule": "mean-rank, median-1991 or win-rate.",
    "score": "Under that rule.",
    "grand_prize": "Whether it won the 1991 rule's grand prize.",
    "rate": "taken_for_human over verdicts.",
    "rate_low": "The lower end of the rate's 95% interval, clustered by judge and hidden human.",
    "rate_high": "The upper end of that interval.",
    "p_against_50": "Clustered binomial test of the rate against 50%, two-sided.",
    "p_above_30": "Clustered binomial test of the rate against 30%, one-sided.",
    "missing_ballots": "In the whole contest: judges who owed a ballot and gave none.",
    "incomplete_ballots": "In the whole contest: ballots that the score leaves out.",
    "missing_verdicts": "In the whole contest: games that owed a verdict and have none.",
    "voided_pairings": "In the whole contest: pairings that count nowhere.",
    "erased_people": "In the whole contest: people whose data was erased.",
    "p_against_50_adjusted": "p_against_50, corrected for the number of programs (Holm).",
    "p_above_30_adjusted": "p_above_30, corrected likewise.",
    "excluded_games": "In the whole study: games that its exclusions leave out of these figures.",
    "format": "The format of the games that these figures are of.",
}


def ranking_rows(result: ContestResult) -> Iterator[list[Cell]]:
    rule, judges = result.format.rule, len(result.judging.by_judge)
    gaps = [len(result.without_ballot), len(result.ranking.incomplete)]
    gaps += [result.without_verdict.total(), len(result.play.voids), result.play.erased]
    for row in result.rows:
        score, rate = as_float(row.score), row.rate
        yield [
            *(row.place, str(row.program), score if rule == "mean-rank" else None, row.ballots),
            *(judges, rate.count, rate.total, len(result.play.simulated)),
            *(rule, score, row.program.pk in result.ranking.grand_prize),
            *(rate.value, *(rate.interval or (None, None))),
            *(rate.p_against_half, rate.p_above_turings_rate, *gaps),
            *(row.tested.p_against_half, row.tested.p_above_turings_rate),
            *(count_excluded(result), result.format.key),
        ]


def count_excluded(result: ContestResult) -> int:
    return result.study.games_excluded if result.study else 0


def tables_to_keep(result: ContestResult, naming: Naming) -> dict[str, Table]:
    """A table may be pasted anywhere alone, so its note carries what the page says round it."""
    tables, caveats = all_tables(result, naming), caveats_of(result, None)
    basis = [SIMULATED_PEOPLE] if result.play.simulated else []
    trends = []
    if study := result.study:
        basis += basis_of(study) + about_formats(study, result.format)
        trends = [about_a_trend(trend, study) for trend in study.analysed.trends]
    agreement = [findings.about_concordance(result.concordance)] * bool(result.format.ballot)
    remarks = {
        "ranking": [*headline(result), *agreement, *caveats],
        "rates": caveats,
        "judges": [*findings.about_the_judges(result.judging), *basis],
        "conditions": caveats,
        "trend": [*trends, *basis],
    }
    return {
        key: replace(table, note=" ".join([table.note, *remarks.get(key, basis)]).strip())
        for key, table in tables.items()
    }


def download_results(
    tables: list[Table], simulated_people: int, title: str, extension: str, excluded: int = 0
) -> HttpResponseBase:
    """CSV has no place for a note, so last columns count any simulated people or excluded games."""
    counts = {"Simulated people": simulated_people, "Games excluded from the study": excluded}
    if extension == "csv" and (said := {title: count for title, count in counts.items() if count}):
        tables = [
            Table(
                table.title,
                [*table.columns, *said],
                [[*row, *said.values()] for row in table.rows],
            )
            for table in tables
        ]
    return download_tables(tables, title, extension)
