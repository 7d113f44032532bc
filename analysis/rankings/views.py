from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from analysis.downloads import csv_lines, download, json_lines
from analysis.log import log_records
from analysis.rankings.results import result_of
from contest.access import own_contest

RANKING_COLUMNS = [
    "place",
    "program",
    "mean_rank",
    "ballots",
    "judges",
    "taken_for_human",
    "verdicts",
    "simulated_people",
]


def results(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    context = {"contest": contest, "result": result_of(contest) if contest.is_locked else None}
    return render(request, "analysis/results.html", context)


def ranking_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    if not contest.is_locked:
        messages.error(request, "Lock the contest first: until then the ranking could change.")
        return redirect("results", contest.pk)
    result = result_of(contest)
    judges, simulated = len(result.judges), len(result.simulated_people)
    rows = (
        (
            r.place,
            r.program.name,
            r.mean_rank,
            r.ballots,
            judges,
            r.taken_for_human,
            r.verdicts,
            simulated,
        )
        for r in result.rows
    )
    return download(csv_lines(RANKING_COLUMNS, rows), f"{contest.name} ranking", "csv")


def log_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    records = log_records(contest, with_names="names" in request.GET)
    return download(json_lines(records), f"{contest.name} log", "jsonl")
