"""A class's two pages: the screen that everyone sees, and the teacher's own."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from contest.access import number_in, refusals_as_messages
from judging.audience.class_screen import (
    fingerprint_of_screen,
    reasons_in,
    reveal_for_class,
    screen_of,
)
from judging.audience.vote_choices import games_to_vote_on
from judging.lobby import lesson
from judging.lobby.overview import needs_attention
from judging.models import OpenStudy, Phase, Vote


def class_screen(request: HttpRequest, study: OpenStudy) -> HttpResponse:
    if "votes" in request.GET:
        # Apart from the rest, so that the transcripts stay on the page that is being read.
        votes = Vote.objects.filter(game=study.vote_game_id or 0).count()
        return render(request, "judging/classroom/votes_so_far.html", {"votes": votes})
    seen = request.GET.get("seen")
    if seen and seen == fingerprint_of_screen(study):
        return HttpResponse(status=204)
    context = screen_of(study) | {
        "contest": study.contest,
        "study": study,
        "is_teacher": study.contest.organisers.filter(pk=request.user.pk or 0).exists(),
    }
    template = "slide.html" if seen else "screen.html"
    return render(request, f"judging/classroom/{template}", context)


def teachers_page(request: HttpRequest, study: OpenStudy) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            _act(request, study)
        if "from_screen" in request.POST and study.contest.watch_token:
            return redirect("watch", study.contest.watch_token)
        return redirect("projector", study.contest_id)
    if (phase_seen := request.GET.get("phase")) not in (None, study.phase):
        return HttpResponseClientRefresh()
    context = screen_of(study) | {"contest": study.contest, "study": study}
    context["needs_attention"] = needs_attention(study)
    if phase_seen is not None:
        return render(request, "judging/classroom/present_step.html", context)
    reveal = reveal_for_class(study)
    context["all_reasons"] = reasons_in(study, reveal)
    if context["phase"] in (Phase.SCORE, Phase.ANSWER):
        context["offered"] = games_to_vote_on(study, reveal)
    return render(request, "judging/classroom/teacher.html", context)


def _act(request: HttpRequest, study: OpenStudy) -> None:
    action, number = request.POST.get("action", ""), number_in(request.POST.get("game"))
    if action in lesson.STEPS:
        lesson.STEPS[action](study, request.user)
    elif action == "open-vote":
        lesson.open_vote(study, request.user, number)
    elif action in ("pick", "unpick"):
        lesson.pick_reason(study, request.user, number, action == "pick")
