"""A result as one JSON document."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

from msgspec import json

from analysis.rankings.caveats import caveats_of
from analysis.rankings.experiment.document import rate_entry, study_document
from analysis.rankings.findings import about_a_program
from analysis.rankings.judges import JudgingRecord
from analysis.rankings.maths.rates import Rate
from analysis.rankings.maths.rules import Standing
from analysis.rankings.naming import Naming
from analysis.rankings.outcome import headline
from analysis.rankings.results import ContestResult, ProgramResult
from analysis.rankings.tables import as_float
from analysis.rankings.voided import voided_by_program
from contest.models import Contest

FORMAT = "parlour-results"
VERSION = 1


def document_of(contest: Contest, result: ContestResult, naming: Naming) -> dict[str, Any]:
    names, ranking, judging = naming.names, result.ranking, result.judging

    def standings(listed: list[Standing[int]]) -> list[dict[str, Any]]:
        return [standing_entry(names[one.player], one.place, one.score) for one in listed]

    return {
        "format": FORMAT,
        "version": VERSION,
        "contest": contest.name,
        "test": result.format.key,
        "rule": result.format.rule,
        "summary": headline(result),
        "caveats": caveats_of(result, names),
        "simulated": [names[pk] for pk in result.play.simulated],
        "ranking": [
            standing_entry(str(row.program), row.place, row.score)
            | {
                "ballots": row.ballots,
                "taken_for_human": _tested(row.rate) | _adjusted(row),
                "sentence": about_a_program(row, result),
            }
            for row in result.rows
        ],
        "grand_prize": [names[pk] for pk in ranking.grand_prize],
        "under_random_ballots": result.chances and result.chances._asdict(),
        "ranking_with_incomplete": standings(ranking.with_incomplete),
        "humans": {
            "taken_for_human": _tested(result.humans),
            "ranking": standings(ranking.humans),
            "each": [{"player": names[pk]} | rate_entry(r) for pk, r in result.human_rates.items()],
        },
        "judges": _record(judging.everyone)
        | {
            "p_side_bias": judging.everyone.chose_left.p_against_half,
            "brier_score": judging.brier_score,
            "calibration": [
                {"confidence": level / 100} | rate_entry(rate)
                for level, rate in judging.by_confidence.items()
            ],
            "each": [{"judge": names[pk]} | _record(r) for pk, r in judging.by_judge.items()],
        },
        "concordance": result.concordance and asdict(result.concordance),
        "left_out": _left_out(result, naming),
        "study": result.study and study_document(result.study),
    }


def pretty_json(document: dict[str, Any]) -> bytes:
    return json.format(json.encode(document), indent=2) + b"\n"


def standing_entry(name: str, place: int | None, score: Fraction | None) -> dict[str, Any]:
    exact = None if score is None else str(score)
    return {"player": name, "place": place, "score": as_float(score), "exact_score": exact}


def _left_out(result: ContestResult, naming: Naming) -> dict[str, Any]:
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
        "by_program": [
            {
                "program": str(it.of.program),
                "voided": it.games,
                "bounds": it.bounds,
                "abandoned": it.abandoned,
                "bounds_with_abandoned": it.bounds_if_abandoned_counted,
            }
            for it in voided_by_program(result)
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


def _tested(rate: Rate) -> dict[str, Any]:
    return rate_entry(rate) | {
        "clopper_pearson": rate.exact_interval,
        "p_against_50": rate.p_against_half,
        "p_above_30": rate.p_above_turings_rate,
        "p_within_40_60": rate.p_near_a_half,
    }


def _adjusted(row: ProgramResult) -> dict[str, Any]:
    tested, gap = row.tested, row.tested.against_humans
    return {
        "p_against_50_adjusted": tested.p_against_half,
        "p_above_30_adjusted": tested.p_above_turings_rate,
        "p_within_40_60_adjusted": tested.p_near_a_half,
        "against_humans": gap and gap._asdict() | {"p_adjusted": tested.p_against_humans},
    }


def _record(record: JudgingRecord) -> dict[str, Any]:
    return {
        "right": rate_entry(record.right),
        "d_prime": record.sensitivity,
        "chose_left": rate_entry(record.chose_left),
        "mean_confidence": record.mean_confidence,
    }
