"""The report and its downloads. NumPy is loaded on first use."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from django.contrib.auth.decorators import login_not_required
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from analysis.annotation.drawing import figure_at
from analysis.annotation.files.bundle_writing import write_bundle
from analysis.annotation.publishing import publishing_of
from analysis.annotation.views.setup import own_study
from analysis.charts import chart_response
from analysis.downloads import download, download_tables
from analysis.latex import latex_table, latex_text
from analysis.models import Sheet, Study
from analysis.models.questions import Question
from analysis.tables import Table, each_note_once
from contest.access import number_in, organiser

if TYPE_CHECKING:
    from analysis.annotation.report.results import StudyReport

PAGE_ORDER = (
    *("programs", "judges", "pooled", "rounds", "sample", "structure", "kappa", "groups"),
    *("features", "alpha", "pairs", "without", "confusion", "comparison", "reliability"),
)

View = Callable[..., HttpResponseBase]


def has_answers(study: Study) -> bool:
    work = Sheet.objects.filter(annotator__study=study, annotator__dropped=False)
    return work.exclude(saved_at=None).exists()


def once_tagged(view: View) -> View:
    """Hands the view the organiser's study, unless there is nothing to show or download yet."""

    @wraps(view)
    def admit(request: HttpRequest, study_id: int, **arguments: str) -> HttpResponseBase:
        study = own_study(request, study_id)
        if has_answers(study):
            return view(request, study, **arguments)
        return render(request, "analysis/annotation/nothing_yet.html", {"study": study})

    return admit


def _choices(request: HttpRequest) -> dict[str, str]:
    """How to group kappa, whose tags to count, and the study to compare with."""
    return {
        name: request.GET.get(name, "") for name in ("by", "tags", "with") if name in request.GET
    }


def _is_adjudicated(choices: dict[str, str], study: Study) -> bool:
    return choices["tags"] == "adjudicated" if choices.get("tags") else study.rulings_first


def _results(
    request: HttpRequest, study: Study, choices: dict[str, str]
) -> tuple["StudyReport", "StudyReport | None"]:
    """This study's, and those of the study that it is being compared with."""
    from analysis.annotation.report.results import StudyReport

    basis = (choices.get("by", ""), _is_adjudicated(choices, study))
    other = own_study(request, pk) if (pk := number_in(choices.get("with"))) else None
    compared = StudyReport(other, *basis) if other and other.is_dnc and not other.is_draft else None
    return StudyReport(study, *basis), compared


@once_tagged
def report(request: HttpRequest, study: Study) -> HttpResponse:
    started = organiser(request).studies.exclude(stage=Study.Stage.DRAFT)
    context = {
        "choices": _choices(request),
        "others": started.filter(unit=study.unit, question=study.question).exclude(pk=study.pk),
        "publishing": study.question != Question.VERDICT and publishing_of(request, study),
    }
    return report_page(request, study, context)


def report_page(request: HttpRequest, study: Study, context: dict[str, Any]) -> HttpResponse:
    """The public gives no `choices`, and so sees the study's own."""
    from analysis.annotation.report import figures, findings, methods, tables
    from analysis.annotation.report.answers import AnswersReport
    from analysis.annotation.report.results import GROUPINGS

    choices, context["study"] = context.get("choices", {}), study
    if not study.is_dnc:
        answers = AnswersReport(study, _is_adjudicated(choices, study))
        context |= {
            "results": answers,
            "headline": answers.headline,
            "tables": each_note_once(answers.tables),
            "methods": methods.methods_paragraph(answers),
        }
        return render(request, "analysis/annotation/answers.html", context)
    results, other = _results(request, study, choices)
    shown = tables.study_tables(results, other)
    context |= {
        "results": results,
        "other": other,
        "groupings": GROUPINGS,
        "headline": findings.headline(results),
        "tables": each_note_once({key: shown[key] for key in PAGE_ORDER if key in shown}),
        "main_figure": figures.main_figure(results),
        "structure_figures": figures.structure_figures(results),
        "judge_figures": figures.judge_figures(results),
        "score_figures": figures.score_figures(results),
        "comparison_figures": other and figures.comparison_figures(results, other),
        "methods": methods.methods_paragraph(results),
    }
    return render(request, "analysis/annotation/report.html", context)


@require_POST
def choose_basis(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    study.rulings_first = request.POST.get("tags") == "adjudicated"
    study.save(update_fields=["rulings_first"])
    return redirect(reverse("study-report", args=[study.pk], query=request.GET))


@once_tagged
def table_file(request: HttpRequest, study: Study, key: str, extension: str) -> HttpResponseBase:
    from analysis.annotation.report.answers import AnswersReport
    from analysis.annotation.report.methods import Report, methods_paragraph
    from analysis.annotation.report.tables import marks, marks_of, study_table, study_tables

    key = request.GET.get("table") or key
    results: Report
    if study.is_dnc:
        results, other = _results(request, study, _choices(request))
        table, marked = study_table(key, results, other), marks(results, other)
        tables = study_tables(results, other) if key == "all" else {}
    else:
        results = AnswersReport(study, _is_adjudicated(_choices(request), study))
        tables, table, marked = results.tables, results.tables.get(key), marks_of(results.data)
    if table:
        return download_tables([table], f"{study} {table.title}", extension)
    if key != "all":
        raise Http404
    title, methods = f"{study} tables{marked}", methods_paragraph(results)
    if extension == "tex":
        parts = [latex_text(methods) + "\n", *map(latex_table, tables.values())]
        return download(["\n".join(parts)], title, extension)
    sheets = [*tables.values(), Table("Methods", ["Methods"], [[methods]])]
    return download_tables(sheets, title, extension)


@once_tagged
def ratings_file(request: HttpRequest, study: Study, shape: str) -> HttpResponseBase:
    from analysis.annotation.files.writing import WRITERS
    from analysis.annotation.report.data import StudyData

    if shape not in WRITERS:
        raise Http404
    return download(
        WRITERS[shape](StudyData(study), "names" in request.GET), f"{study} {shape}", "csv"
    )


@once_tagged
def bundle_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    return download(write_bundle(study, "names" in request.GET), f"{study} bundle", "json")


# The address holds the figure's numbers, signed, so it tells nobody anything new.
@login_not_required
@cache_control(private=True, max_age=86_400)
def figure(request: HttpRequest) -> HttpResponseBase:
    try:
        shown = figure_at(request.GET.get("of", ""))
    except BadSignature:
        raise Http404 from None
    return chart_response(request, shown, shown.title)
