"""Downloads."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.downloads import attachment_headers, csv_lines, download
from analysis.log import log_lines
from analysis.rankings.archive.packing import NOT_LOCKED, packed_archives, start_packing
from analysis.rankings.document import document_of, pretty_json
from analysis.rankings.experiment.games_table import games_csv
from analysis.rankings.exports import (
    RANKING_COLUMNS,
    count_excluded,
    download_results,
    ranking_rows,
    tables_to_keep,
)
from analysis.rankings.naming import naming_for
from analysis.rankings.results import result_of
from contest.access import organiser, own_contest, refusals_as_messages
from contest.downloads import file_response
from contest.models import Contest
from judging.lobby.views.organiser import own_study


def _refused(request: HttpRequest, contest: Contest, cause: str) -> HttpResponse:
    messages.error(request, cause)
    return redirect("results", contest.pk)


def ranking_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    if not contest.is_locked:
        return _refused(request, contest, NOT_LOCKED.format(contest.kind.noun))
    lines = csv_lines(list(RANKING_COLUMNS), ranking_rows(result_of(contest)))
    return download(lines, f"{contest.name} ranking", "csv")


def results_file(request: HttpRequest, contest_id: int, extension: str) -> HttpResponseBase:
    """Every table, or the one that `?table=` names."""
    contest = own_contest(request, contest_id)
    if not contest.is_locked:
        return _refused(request, contest, NOT_LOCKED.format(contest.kind.noun))
    result, title = result_of(contest), f"{contest.name} results"
    naming = naming_for(contest, result.play, "names" in request.GET)
    if extension == "json":
        return download(pretty_json(document_of(contest, result, naming)), title, extension)
    tables = tables_to_keep(result, naming)
    if key := request.GET.get("table"):
        if key not in tables:
            raise Http404
        tables, title = {key: tables[key]}, f"{title} {tables[key].title}"
    simulated, excluded = len(result.play.simulated), count_excluded(result)
    return download_results(list(tables.values()), simulated, title, extension, excluded)


def games_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    study = own_study(request, contest_id)
    return download(games_csv(study, "names" in request.GET), f"{study} games", "csv")


def log_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    lines = log_lines(contest, with_names="names" in request.GET)
    return download(lines, f"{contest.name} log", "jsonl")


@require_POST
def pack_archive(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    with refusals_as_messages(request):
        start_packing(contest, organiser(request), "names" in request.POST, "keys" in request.POST)
    return redirect(reverse("results", args=[contest.pk]) + "?download#archive")


def archive_file(request: HttpRequest, contest_id: int) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    if (path := packed_archives(contest).get("names" in request.GET)) is None:
        return _refused(request, contest, "There is no up-to-date archive. Pack a new one.")
    return file_response(path, attachment_headers(f"{contest.name} archive", "zip"))
