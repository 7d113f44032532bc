from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from contest.access import own_contest, refusals_as_messages
from contest.kinds import LOBBY, SCHEDULE
from contest.models import Contest, Stage
from judging.audience.class_views import class_screen, teachers_page
from judging.audience.reveal import reveal_for_audience
from judging.audience.watched import make_projector_link, revoke_projector_link

LINK_ACTIONS = {"make": make_projector_link, "revoke": revoke_projector_link}


def _is_a_class(contest: Contest) -> bool:
    return contest.kind is LOBBY and contest.open_study.design.classroom


def _has_projector(contest: Contest) -> bool:
    """Any other open study has none: its people are not in one room."""
    return contest.kind is SCHEDULE or _is_a_class(contest)


@login_not_required
@never_cache
def watch(request: HttpRequest, token: str) -> HttpResponse:
    contest = Contest.objects.select_related("open_study").filter(watch_token=token).first()
    if contest is None or not _has_projector(contest):
        if "seen" in request.GET:
            return HttpResponseClientRefresh()
        return render(request, "judging/seat/unknown.html", status=404)
    if _is_a_class(contest):
        return class_screen(request, contest.open_study)
    if contest.stage == Stage.REVEALED:
        context = {"contest": contest, "reveal": reveal_for_audience(contest)}
        return render(request, "judging/audience/revealed.html", context)
    return render(request, "judging/audience/watch.html", {"contest": contest})


@never_cache
def projector(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    if not _has_projector(contest):
        raise Http404
    if change_link := LINK_ACTIONS.get(request.POST.get("action", "")):
        with refusals_as_messages(request):
            change_link(contest, request.user)
        return redirect("projector", contest.pk)
    if _is_a_class(contest):
        return teachers_page(request, contest.open_study)
    return render(request, "judging/audience/projector.html", {"contest": contest})
