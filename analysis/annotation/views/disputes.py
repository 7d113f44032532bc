"""The units on which annotators differ, and the organiser's rulings on them."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from analysis.annotation.adjudication import rule_on_line, ruling_buttons
from analysis.annotation.views.results import once_tagged
from analysis.annotation.views.setup import own_study
from analysis.models import Study
from contest.access import number_in, refusals_as_messages

DISPUTES_A_PAGE = 40


@once_tagged
def disputes(request: HttpRequest, study: Study) -> HttpResponse:
    from analysis.annotation.report.data import StudyData
    from analysis.annotation.report.disputes import dispute_at, lists_of

    data = StudyData(study)
    lists = {slugify(title): (title, lines) for title, lines in lists_of(data).items()}
    shown = request.GET["show"] if request.GET.get("show") in lists else next(iter(lists))
    page = Paginator(lists[shown][1], DISPUTES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "lists": [(key, title, len(lines)) for key, (title, lines) in lists.items()],
        "shown": shown,
        "page": page,
        "disputes": [dispute_at(data, at) for at in page],
        "unfinished": data.unfinished,
    }
    return render(request, "analysis/annotation/disputes.html", context)


@require_POST
def rule(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    item, number = (number_in(request.POST.get(name)) for name in ("item", "line"))
    tag = request.POST.get("tag", "")
    with refusals_as_messages(request):
        choices = ruling_buttons(study, rule_on_line(study, item, number, tag), tag)
        if request.headers.get("HX-Request"):
            context = {"study": study, "item": item, "number": number, "choices": choices}
            ruled_on = sum(
                map(len, study.items.exclude(rulings={}).values_list("rulings", flat=True))
            )
            context |= {"ruled_on": ruled_on}
            return render(request, "analysis/annotation/ruling.html", context)
    if request.headers.get("HX-Request"):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return redirect("study-disputes", study.pk)
