"""A contest's results, for its organisers and for the public."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.charts import Picture, chart_response
from analysis.models import Publication
from analysis.publishing import WITHDRAWN, Publishing
from analysis.rankings import findings
from analysis.rankings.archive.packing import packed_archives, packing_job
from analysis.rankings.caveats import caveats_of
from analysis.rankings.charts import charts_of
from analysis.rankings.experiment.findings import about_a_comparison, about_a_trend
from analysis.rankings.naming import Naming
from analysis.rankings.outcome import headline
from analysis.rankings.publishing import publish_results, withdraw_results
from analysis.rankings.reasons import reasons_of, verdicts_with_reasons
from analysis.rankings.results import ContestResult, result_of
from analysis.rankings.tables import all_tables, public_tables
from analysis.rankings.timing_check import CHART_KEYS, TimingCheck, timing_checks
from analysis.tables import Table, each_note_once
from contest.access import organiser, own_contest, refusals_as_messages
from contest.links import shareable_url
from contest.models import Contest, Stage

ROWS_SHOWN = 40
CELLS_SHOWN = 600
REASONS_SHOWN = 4


@never_cache
def results(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    context: dict[str, Any] = {"contest": contest, "archives": packed_archives(contest)}
    if contest.is_locked:
        result = result_of(contest)
        tables = all_tables(result, Naming(result.play.names))
        shown = {key: _shortened(table) for key, table in tables.items()} | public_tables(result)
        context |= _figures(result, reverse("results", args=[contest.pk]), shown)
        context |= {
            "caveats": caveats_of(result, result.play.names),
            "reasons": reasons_of(verdicts_with_reasons(contest)[:REASONS_SHOWN]),
            "shows_timing": contest.kind.is_played_here,
            "timing": _timing(contest),
            "publishing": _publishing(request, contest),
            "job": packing_job(contest, organiser(request)),
        }
    return render(request, "analysis/rankings/results.html", context)


def _publishing(request: HttpRequest, contest: Contest) -> Publishing:
    public = Publication.objects.filter(contest=contest).first()
    reveal = f"reveal the {contest.kind.noun}", reverse("control-room", args=[contest.pk])
    return Publishing(
        publish_url=reverse("results-publish", args=[contest.pk]),
        preview_url=reverse("results-preview", args=[contest.pk]),
        withdraw_url=reverse("results-withdraw", args=[contest.pk]),
        public_url=shareable_url(request, public.get_absolute_url()) if public else "",
        first_step=None if contest.stage == Stage.REVEALED else reveal,
    )


def _timing(contest: Contest) -> list[tuple[TimingCheck, Picture]]:
    address = reverse("results", args=[contest.pk])
    return [
        (check, Picture(check.chart, f"{address}charts/{key}/", "Timing check"))
        for key, check in timing_checks(contest).items()
    ]


def _shortened(table: Table) -> Table:
    shown = min(ROWS_SHOWN, CELLS_SHOWN // len(table.columns))
    if len(table.rows) <= shown:
        return table
    note = f"The first {shown} rows of {len(table.rows):,}; the downloads have them all."
    return replace(table, rows=table.rows[:shown], note=f"{note} {table.note}")


def _figures(result: ContestResult, address: str, tables: dict[str, Table]) -> dict[str, Any]:
    """What both pages show. Only the tables can name a person."""
    pictures = {
        key: Picture(chart, f"{address}charts/{key}/", tables[key].title)
        for key, chart in charts_of(result).items()
    }
    main = next((key for key in ("conditions", "ranking", "rates") if key in pictures), "")
    study, first = result.study, "conditions" if "conditions" in tables else "ranking"
    comparisons = study.analysed.comparisons if study else []
    shown = each_note_once({first: tables[first]} | tables)
    return {
        "headline": headline(result),
        "about_rates": findings.about_the_rates(result),
        "about_judges": findings.about_the_judges(result.judging),
        "concordance": result.format.ballot and findings.about_concordance(result.concordance),
        "about_contrasts": [" ".join(about_a_comparison(one)) for one in comparisons],
        "about_trends": study and [about_a_trend(one, study) for one in study.analysed.trends],
        "tables": shown,
        "main_table": shown[first],
        "main_picture": pictures.pop(main, None),
        "pictures": pictures,
    }


def _public_page(request: HttpRequest, contest: Contest, address: str, **more: Any) -> HttpResponse:
    result = result_of(contest)
    context: dict[str, Any] = {"name": contest.name, "caveats": caveats_of(result, None)}
    rules = "" if result.study and result.study.mixes_formats else result.format.description
    context["about"] = f"The results of a Turing test. {rules}"
    context |= _figures(result, address, public_tables(result)) | more
    return render(request, "analysis/rankings/public.html", context)


def _chart(request: HttpRequest, contest: Contest, key: str) -> HttpResponseBase:
    if not contest.is_locked or not (drawn := charts_of(result_of(contest)).get(key)):
        raise Http404
    return chart_response(request, drawn, f"{contest.name} {key}")


def chart(request: HttpRequest, contest_id: int, key: str) -> HttpResponseBase:
    contest = own_contest(request, contest_id)
    is_timing = contest.is_locked and key in CHART_KEYS.values()
    if is_timing and (check := timing_checks(contest).get(key)):
        return chart_response(request, check.chart, f"{contest.name} timing check")
    return _chart(request, contest, key)


@never_cache
def preview(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    address = reverse("results", args=[contest.pk])
    if not contest.is_locked:
        return redirect(address)
    return _public_page(request, contest, address, back=address)


@require_POST
def publish(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    with refusals_as_messages(request):
        publish_results(contest, request.user)
    return redirect("results", contest.pk)


@require_POST
def withdraw(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    with refusals_as_messages(request):
        withdraw_results(contest, request.user)
        messages.success(request, WITHDRAWN)
    return redirect("results", contest.pk)


def _published(token: str) -> Contest:
    return get_object_or_404(Contest, publication__token=token, stage=Stage.REVEALED)


@login_not_required
@never_cache
def public_results(request: HttpRequest, token: str) -> HttpResponse:
    return _public_page(request, _published(token), reverse("public-results", args=[token]))


@login_not_required
@never_cache
def public_chart(request: HttpRequest, token: str, key: str) -> HttpResponseBase:
    return _chart(request, _published(token), key)
