from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from contest.access import own_contest, refusals_as_messages
from contest.links import qr_code, reaches_other_devices, shareable_url
from judging import rounds
from judging.day import pacing
from judging.lobby import prolific, studies
from judging.lobby.overview import overview_of_study
from judging.models import OpenStudy
from judging.overview import fingerprint_of, overview_of, tables_of

CONTEST_ACTIONS = {
    "draw": rounds.draw_schedule,
    "discard": rounds.discard_schedule,
    "lock": rounds.lock_contest,
    "unlock": rounds.unlock_contest,
    "reveal": rounds.reveal_contest,
}
STUDY_ACTIONS = {
    "open": studies.open_study,
    "stop-admitting": studies.stop_admitting,
    "admit": studies.admit_again,
    "new-link": studies.replace_study_link,
    "end-study": studies.end_for_everyone,
}
ROUND_ACTIONS = {
    "start": rounds.start_round,
    "pause": pacing.pause_round,
    "resume": pacing.resume_round,
    "extend": pacing.extend_round,
    "end": rounds.end_round,
}
GAMES_A_PAGE = 100


@never_cache
def control_room(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    fingerprint = fingerprint_of(contest)
    seen = request.GET.get("seen")
    if seen == fingerprint:
        return HttpResponse(status=204)
    context = {"contest": contest, "fingerprint": fingerprint}
    if contest.is_open_study:
        context |= overview_of_study(contest.open_study) | _links_to(request, contest.open_study)
    else:
        context |= overview_of(contest)
    return render(
        request, "judging/overview.html" if seen else "judging/control_room.html", context
    )


def _links_to(request: HttpRequest, study: OpenStudy) -> dict[str, Any]:
    url = shareable_url(request, study.get_absolute_url())
    if prolific.is_used_by(study):
        return {"url": f"{url}?{prolific.QUERY}", "is_local": not reaches_other_devices(request)}
    if reaches_other_devices(request):
        return {"url": url, "qr_code": qr_code(url)}
    return {"url": url, "is_local": True}


def schedule(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    if contest.is_open_study:
        page = Paginator(contest.rounds.reverse(), GAMES_A_PAGE).get_page(request.GET.get("page"))
        games = {"contest": contest, "page": page, "rounds": tables_of(contest, page)}
        return render(request, "judging/lobby/games.html", games)
    context = {"contest": contest, "rounds": tables_of(contest, contest.rounds.all())}
    return render(request, "judging/schedule.html", context)


@require_POST
def act(request: HttpRequest, contest_id: int, number: int | None = None) -> HttpResponse:
    contest = own_contest(request, contest_id)
    action = request.POST.get("action", "")
    with refusals_as_messages(request):
        if contest.is_open_study and action in STUDY_ACTIONS:
            STUDY_ACTIONS[action](contest, request.user)
        elif number is not None and action in ROUND_ACTIONS and not contest.is_open_study:
            ROUND_ACTIONS[action](contest, number, request.user)
        elif action in CONTEST_ACTIONS:
            CONTEST_ACTIONS[action](contest, request.user)
        else:
            return HttpResponseBadRequest("No such action.")
    return redirect(contest)
