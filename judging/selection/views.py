"""The organiser's page for the selection round."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from bots.errors import UserError
from contest.access import number_in, own_contest, refusals_as_messages
from contest.forms import NamesForm
from contest.wording import counted
from judging.models import Selection
from judging.selection import asking, ranking, scoring
from judging.selection.forms import QuestionsForm
from judging.selection.lists import ListedQuestion, as_text
from judging.selection.overview import overview_of, record_of, scored_answers

QUESTIONS_A_PAGE = 20
SECTION_AFTER = {
    "remove-scorer": "scorers",
    "revoke": "scorers",
    "choose": "finalists",
    "undo": "finalists",
}


def _own_selection(request: HttpRequest, contest_id: int) -> Selection:
    return get_object_or_404(Selection, contest=own_contest(request, contest_id))


@never_cache
def selection_page(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    selection = Selection.objects.filter(contest=contest).first()
    context = overview_of(contest, selection)
    if request.headers.get("HX-Request") and (seen := request.GET.get("seen")):
        if seen == context["fingerprint"]:
            return HttpResponse(status=204)
        if seen.partition("-")[0] != context["fingerprint"].partition("-")[0]:
            return HttpResponseClientRefresh()
    listed = [ListedQuestion(one.part, one.heading, one.text) for one in context["questions"]]
    initial = {"text": as_text(listed), "seconds": selection.answer_seconds} if selection else {}
    sent = request.POST.get("form")
    questions = (
        QuestionsForm(request.POST, request.FILES, initial=initial)
        if sent in ("questions", "ask")
        else QuestionsForm(initial=initial)
    )
    scorers = NamesForm(request.POST if sent == "scorers" else None)
    try:
        if questions.is_valid():
            typed = questions.cleaned_data
            if (typed["listed"], typed["seconds"]) != (listed, initial.get("seconds")):
                asking.set_questions(contest, request.user, typed["listed"], typed["seconds"])
            if sent == "ask":
                asking.ask_entrants(Selection.objects.get(contest=contest), request.user)
            else:
                messages.success(request, f"Saved {counted(len(typed['listed']), 'question')}.")
            if typed["note"]:
                messages.info(request, typed["note"])
            return redirect("selection", contest.pk)
        if selection and scorers.is_valid():
            scoring.add_scorers(selection, request.user, scorers.cleaned_data["names"])
            return redirect(reverse("selection", args=[contest.pk], fragment="scorers"))
    except UserError as error:
        (scorers if sent == "scorers" else questions).add_error(None, str(error))
    context |= {
        "contest": contest,
        "selection": selection,
        "questions_form": questions,
        "scorers_form": scorers,
    }
    return render(request, "judging/selection/page.html", context)


@never_cache
def answers_page(request: HttpRequest, contest_id: int) -> HttpResponse:
    selection = _own_selection(request, contest_id)
    page = Paginator(selection.questions.all(), QUESTIONS_A_PAGE).get_page(request.GET.get("page"))
    answers = scored_answers(selection, list(page))
    context = {
        "contest": selection.contest,
        "page": page,
        "scorers": selection.scorers.all(),
        "questions": [(one, [a for a in answers if a["number"] == one.number]) for one in page],
    }
    return render(request, "judging/selection/answers.html", context)


@require_POST
def act(request: HttpRequest, contest_id: int) -> HttpResponse:
    selection, actor = _own_selection(request, contest_id), request.user
    action, _, subject = request.POST.get("action", "").partition(":")
    number = number_in(request.POST.get("finalists", subject))
    with refusals_as_messages(request):
        match action:
            case "ask":
                asking.ask_entrants(selection, actor)
            case "stop":
                asking.stop_asking(selection, actor)
            case "discard-all":
                asking.discard_answers(selection, actor, selection.entrants())
            case "discard":
                asking.discard_answers(selection, actor, selection.entrants().filter(pk=number))
            case "remove-scorer":
                scoring.remove_scorer(get_object_or_404(selection.scorers, pk=number), actor)
            case "revoke":
                scoring.replace_link(get_object_or_404(selection.scorers, pk=number), actor)
            case "choose":
                ranking.choose_finalists(selection, actor, number, request.POST.get("seen"))
            case "undo":
                ranking.undo_choice(selection, actor)
        return redirect(reverse("selection", args=[contest_id], fragment=SECTION_AFTER.get(action)))
    return redirect("selection", contest_id)


@never_cache
def download(request: HttpRequest, contest_id: int) -> HttpResponse:
    return JsonResponse(
        record_of(_own_selection(request, contest_id)),
        json_dumps_params={"ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="selection.json"'},
    )
