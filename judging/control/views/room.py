from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from contest.access import own_contest, own_participant, refusals_as_messages, search_words
from contest.audit.sentences import sentences
from contest.models import Role, Stage
from judging.kinds import behaviour_of
from judging.schedule.views import player_page

EVENTS_A_PAGE = 100


@never_cache
def control_room(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    behaviour, seen = behaviour_of(contest), request.GET.get("seen")
    if seen and seen == behaviour.fingerprint_of(contest):
        return HttpResponse(status=204)
    template = "judging/overview.html" if seen else "judging/control_room.html"
    return render(request, template, {"contest": contest, **behaviour.overview_of(contest)})


def schedule(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    return behaviour_of(contest).rounds_page(request, contest)


@never_cache
def player(request: HttpRequest, participant_id: int) -> HttpResponse:
    player = own_participant(request, participant_id)
    page = player_page if player.role == Role.PROGRAM else behaviour_of(player.contest).person_page
    return page(request, player)


@never_cache
def audit_log(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    query = search_words(request)
    events = contest.audit_events.select_related("user").reverse()
    found = (
        events
        if not query
        else [
            one.event
            for one in sentences(contest, events.iterator())
            if query.casefold() in f"{one.who} {one.what}".casefold()
        ]
    )
    page = Paginator(found, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"contest": contest, "page": page, "query": query}
    return render(
        request, "judging/control/audit.html", context | {"shown": sentences(contest, page)}
    )


@require_POST
def act(request: HttpRequest, contest_id: int, number: int | None = None) -> HttpResponse:
    contest = own_contest(request, contest_id)
    behaviour, action = behaviour_of(contest), request.POST.get("action", "")
    with refusals_as_messages(request):
        if number is not None and action in behaviour.round_actions:
            behaviour.round_actions[action](contest, number, request.user)
        elif action in behaviour.actions:
            if news := behaviour.actions[action](contest, request.user):
                messages.info(request, news)
            return redirect(contest)
        else:
            return HttpResponseBadRequest("No such action.")
    if number is not None:
        return redirect(reverse("control-room", args=[contest.pk], fragment="next"))
    # What keeps play from beginning is mostly mended on the list of players.
    return redirect("people", contest.pk) if contest.stage == Stage.SETUP else redirect(contest)
