"""A reading test's rates and files. NumPy is loaded on first use."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.annotation.panel import aliases
from analysis.annotation.publishing import publishing_of
from analysis.annotation.reading.readers import way_back, with_verdicts
from analysis.annotation.reading.views.organiser import own_test, own_verdict_study
from analysis.charts import Picture, chart_response
from analysis.downloads import csv_lines, download, download_tables
from analysis.models import Study

CHART = "Taken for a human by readers"


def rates(request: HttpRequest, study_id: int) -> HttpResponseBase:
    study = own_verdict_study(request, study_id)
    return rates_page(request, study, {"publishing": publishing_of(request, study)})


def rates_page(request: HttpRequest, study: Study, context: dict[str, Any]) -> HttpResponseBase:
    from analysis.annotation.reading.results import ReadingResults

    results = ReadingResults(study)
    chart = results.chart()
    if "chart" in request.GET:
        if not chart:
            raise Http404
        return chart_response(request, chart, CHART)
    if (tables := results.tables()) and "download" in request.GET:
        return download_tables(tables, f"{study} rates", request.GET["download"])
    context |= {
        "study": study,
        "tables": tables,
        "headline": results.headline(),
        "caveats": results.caveats(),
        "picture": chart and Picture(chart, f"{request.path}?chart", CHART),
    }
    return render(request, "analysis/annotation/reading/rates.html", context)


def readers_file(request: HttpRequest, study_id: int) -> HttpResponseBase:
    """With their consent, and without their ids."""
    test = own_test(request, study_id)
    alias, design = aliases(test.study), test.design
    header = ["reader", "agreed_at", "ending", "verdicts", "consent"]
    header += [f"link_{name}" for name in design.recorded_parameters]
    rows = [
        (
            alias[one.annotator_id],
            one.joined_at.isoformat(),
            one.ending,
            one.verdicts,
            design.consent,
            *(one.parameters.get(name, "") for name in design.recorded_parameters),
        )
        for one in with_verdicts(test).filter(is_erased=False)
    ]
    return download(csv_lines(header, rows), f"{test.study} readers", "csv")


def payments_file(request: HttpRequest, study_id: int) -> HttpResponseBase:
    """In order of id and with no "Reader 7", so that it is no key to the other files."""
    test = own_test(request, study_id)
    header = ["id", "prolific_session_id", "owed", "ending", "verdicts", "minutes", "code"]
    rows = [
        (
            one.recruitment_id,
            one.prolific_session_id,
            one.payment_owed,
            one.ending,
            one.verdicts_given if one.ending else one.verdicts,
            one.ended_at and round((one.ended_at - one.joined_at).total_seconds() / 60, 1),
            way_back(one)["code"],
        )
        for one in with_verdicts(test).exclude(recruitment_id="").order_by("recruitment_id")
    ]
    return download(csv_lines(header, rows), f"{test.study} payments", "csv")
