"""A scorer's page. Its address is the only credential, so there is no cookie to forge."""

from typing import Annotated, Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django_htmx.http import HttpResponseClientRefresh

from bots.errors import UserError
from contest import clock
from judging.models import Question, Scorer
from judging.selection.asking import is_asking
from judging.selection.scoring import POINTS, blind_answers, give_scores, scorable, unscored

PAGE = "judging/selection/score.html"


class SentScore(msgspec.Struct):
    # The outbox calls whatever a change belongs to a dialogue.
    answer: str = msgspec.field(name="dialogue")
    value: str


class SentScores(msgspec.Struct):
    changes: Annotated[list[SentScore], msgspec.Meta(max_length=500)]


@login_not_required
@csrf_exempt
@never_cache
def score(request: HttpRequest, token: str, number: int | None = None) -> HttpResponse:
    me = Scorer.objects.select_related("selection__contest").filter(token=token).first()
    if me is None:
        return render(request, "judging/seat/unknown.html", status=404)
    selection = me.selection
    if request.method == "POST":
        return _save(request, me, number)
    # Answers that came in one by one would be known by when they came.
    is_waiting = is_asking(selection) or not scorable(selection).exists()
    if "HX-Request" in request.headers:
        has_news = selection.is_decided or not is_waiting
        return HttpResponseClientRefresh() if has_news else HttpResponse(status=204)
    if selection.is_decided or is_waiting:
        return render(request, PAGE, {"me": me, "is_over": selection.is_decided})
    if number is not None:
        question = get_object_or_404(selection.questions, number=number)
        return render(request, PAGE, _with_outbox(me) | _sheet(me, question))
    if answer := unscored(me).first():
        return redirect("score", token, answer.question.number)
    return render(request, PAGE, _with_outbox(me) | {"last": _numbers(me)[-1]})


def _numbers(me: Scorer) -> list[int]:
    """Of the questions that have something to score."""
    answered = Exists(scorable(me.selection).filter(question=OuterRef("pk")))
    return list(me.selection.questions.filter(answered).values_list("number", flat=True))


def _save(request: HttpRequest, me: Scorer, number: int | None) -> HttpResponse:
    """From the page's outbox or, in a browser without scripts, from its form."""
    is_from_outbox = request.content_type == "application/json"
    sent: dict[str, Any] = request.POST.dict()
    if is_from_outbox:
        try:
            changes = msgspec.json.decode(request.body, type=SentScores).changes
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            return JsonResponse({"error": "This is not a list of scores."}, status=400)
        sent = {change.answer: change.value for change in changes}
    allowed = {str(points): points for points in POINTS}
    try:
        give_scores(me, {k: allowed[v] for k, v in sent.items() if v in allowed and k.isalnum()})
    except UserError:
        return render(request, PAGE, {"me": me, "is_over": True}, status=409)
    return (
        JsonResponse({"saved": [], "refused": 0})
        if is_from_outbox
        else redirect(_after(me, number))
    )


def _after(me: Scorer, number: int | None) -> str:
    later = [one for one in _numbers(me) if number and one > number]
    return reverse("score", args=[me.token, later[0]]) if later else me.get_absolute_url()


def _with_outbox(me: Scorer) -> dict[str, Any]:
    outbox = {"owner": f"scorer-{me.pk}", "url": me.get_absolute_url(), "now": clock.now_ms()}
    return {"me": me, "outbox": outbox}


def _sheet(me: Scorer, question: Question) -> dict[str, Any]:
    questions = me.selection.questions
    return {
        "question": question,
        "question_count": questions.count(),
        "earlier": questions.filter(part=question.part, number__lt=question.number),
        "previous": max((n for n in _numbers(me) if n < question.number), default=None),
        "answers": blind_answers(me, question),
        "points": POINTS,
        "next": _after(me, question.number),
        "scored": me.scores.count(),
        "to_score": scorable(me.selection).count(),
    }
