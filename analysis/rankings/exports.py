"""A result as files: the ranking's CSV, tables for a paper, and one JSON document."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from fractions import Fraction
from typing import Any

from msgspec import json

from analysis.downloads import csv_lines
from analysis.rankings import sentences
from analysis.rankings.caveats import caveats_of
from analysis.rankings.judges import Record
from analysis.rankings.maths.rates import Rate
from analysis.rankings.maths.rules import Standing
from analysis.rankings.naming import Naming
from analysis.rankings.results import Result
from analysis.rankings.tables import all_tables, as_float
from analysis.tables import Cell, Table
from contest.models import Contest

FORMAT = "parlour-results"
VERSION = 1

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
    "rate_low": "The lower end of the rate's 95% Wilson interval.",
    "rate_high": "The upper end of that interval.",
    "p_against_50": "Exact binomial test of the rate against 50%, two-sided.",
    "p_above_30": "Exact binomial test of the rate against 30%, one-sided.",
    "missing_ballots": "In the whole contest: judges who owed a ballot and gave none.",
    "incomplete_ballots": "In the whole contest: ballots that the score leaves out.",
    "missing_verdicts": "In the whole contest: games that owed a verdict and have none.",
    "voided_pairings": "In the whole contest: pairings that count nowhere.",
    "erased_people": "In the whole contest: people whose data was erased.",
}


def ranking_rows(result: Result) -> Iterator[list[Cell]]:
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
        ]


def ranking_csv(result: Result) -> Iterator[str]:
    return csv_lines(list(RANKING_COLUMNS), ranking_rows(result))


def tables_to_keep(result: Result, naming: Naming) -> dict[str, Table]:
    """A table may be pasted anywhere alone, so its note carries what the page says round it."""
    tables, caveats = all_tables(result, naming), caveats_of(result, None)
    simulated = caveats[: bool(result.play.simulated)]
    agreement = [sentences.about_concordance(result.concordance)] * bool(result.format.ballot)
    remarks = {
        "ranking": [*sentences.headline(result), *agreement, *caveats],
        "rates": caveats,
        "judges": [*sentences.about_the_judges(result.judging), *simulated],
    }
    return {
        key: replace(table, note=" ".join([table.note, *remarks.get(key, simulated)]).strip())
        for key, table in tables.items()
    }


def table_csv(table: Table, simulated_people: int) -> Iterator[str]:
    """CSV has no place for a note, so a last column owns up to any simulated people."""
    count = [simulated_people] * bool(simulated_people)
    header = table.header + ["Simulated people"] * len(count)
    return csv_lines(header, ([*row, *count] for row in table.rows))


def document_of(contest: Contest, result: Result, naming: Naming) -> dict[str, Any]:
    names, ranking, judging = naming.names, result.ranking, result.judging

    def standings(listed: list[Standing[int]]) -> list[dict[str, Any]]:
        return [standing_entry(names[one.player], one.place, one.score) for one in listed]

    return {
        "format": FORMAT,
        "version": VERSION,
        "contest": contest.name,
        "test": contest.format_key,
        "rule": result.format.rule,
        "summary": sentences.headline(result),
        "caveats": caveats_of(result, names),
        "simulated": [names[pk] for pk in result.play.simulated],
        "ranking": [
            standing_entry(str(row.program), row.place, row.score)
            | {
                "ballots": row.ballots,
                "taken_for_human": _tested(row.rate) | {"interval_by_judge": row.interval_by_judge},
                "sentence": sentences.about_a_program(row, result),
            }
            for row in result.rows
        ],
        "grand_prize": [names[pk] for pk in ranking.grand_prize],
        "under_random_ballots": result.chances and result.chances._asdict(),
        "ranking_with_incomplete": standings(ranking.with_incomplete),
        "humans": {
            "taken_for_human": _tested(result.humans),
            "ranking": standings(ranking.humans),
            "each": [{"player": names[pk]} | _rate(r) for pk, r in result.human_rates.items()],
        },
        "judges": _record(judging.everyone)
        | {
            "p_side_bias": judging.everyone.chose_left.p_against_half,
            "brier_score": judging.brier_score,
            "calibration": [
                {"confidence": level / 100} | _rate(rate)
                for level, rate in judging.by_confidence.items()
            ],
            "each": [{"judge": names[pk]} | _record(r) for pk, r in judging.by_judge.items()],
        },
        "concordance": result.concordance and asdict(result.concordance),
        "left_out": _left_out(result, naming),
    }


def pretty_json(document: dict[str, Any]) -> str:
    return json.format(json.encode(document), indent=2).decode() + "\n"


def standing_entry(name: str, place: int | None, score: Fraction | None) -> dict[str, Any]:
    exact = None if score is None else str(score)
    return {"player": name, "place": place, "score": as_float(score), "exact_score": exact}


def _left_out(result: Result, naming: Naming) -> dict[str, Any]:
    names = naming.names
    return {
        "erased_people": result.play.erased,
        "withdrawn_players": [names[pk] for pk in result.withdrawn],
        "missing_ballots": [names[pk] for pk in result.without_ballot],
        "incomplete_ballots": [
            {"judge": names[judge], "lacks": [names[pk] for pk in lacking]}
            for judge, lacking in result.ranking.incomplete.items()
        ],
        "missing_verdicts": [
            {"judge": names[judge], "games": games}
            for judge, games in result.without_verdict.items()
        ],
        "voided_pairings": [
            {
                "round": void.round,
                "judge": names[void.judge],
                "players": [names[pk] for pk in void.players],
                "reason": naming.text(void.reason),
            }
            for void in result.play.voids
        ],
    }


def _rate(rate: Rate) -> dict[str, Any]:
    return {"count": rate.count, "total": rate.total, "rate": rate.value, "wilson": rate.interval}


def _tested(rate: Rate) -> dict[str, Any]:
    return _rate(rate) | {
        "clopper_pearson": rate.exact_interval,
        "p_against_50": rate.p_against_half,
        "p_above_30": rate.p_above_turings_rate,
        "p_within_40_60": rate.p_near_a_half,
    }


def _record(record: Record) -> dict[str, Any]:
    return {
        "right": _rate(record.right),
        "d_prime": record.sensitivity,
        "chose_left": _rate(record.chose_left),
        "mean_confidence": record.mean_confidence,
    }
