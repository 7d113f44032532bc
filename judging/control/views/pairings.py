"""One pairing: its conversations, live or finished, and what an organiser can do about it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from contest.access import organiser, refusals_as_messages
from judging.audience.watched import token_for
from judging.kinds import behaviour_of
from judging.lobby.reports import shown
from judging.models import AbuseReport, Pairing
from judging.rounds.voiding import void_pairing
from judging.schedule.replays import players_now, why_unplayable
from judging.verdicts.decisions import Proxy, give_verdict
from judging.verdicts.entered_forms import EnteredVerdictForm, VoidForm


@never_cache
def pairing(request: HttpRequest, pairing_id: int) -> HttpResponse:
    user = organiser(request)
    pairing = get_object_or_404(
        Pairing.objects.select_related("round__contest__rules", "round__rules", "judge"),
        pk=pairing_id,
        round__contest__organisers=user,
    )
    contest, action = pairing.contest, request.POST.get("action")
    progress = _progress_of(pairing)
    if request.GET.get("seen") == progress:
        return HttpResponse(status=204)
    replay = behaviour_of(contest).replay
    obstacle = ""
    if replay:
        obstacle = why_unplayable(players_now(pairing, contest.participants.in_bulk()))
    may_replay = bool(replay) and not obstacle
    void_form = VoidForm(may_replay, request.POST if action == "void" else None)
    entered = request.POST if action == "verdict" else None
    verdict_form = EnteredVerdictForm(pairing.round.rules.format, entered, pairing.verdicts.last())
    with refusals_as_messages(request):
        # A change of its own, which stands even if no replay is possible.
        if void_form.is_valid():
            void_pairing(pairing, user, void_form.cleaned_data["reason"])
            messages.success(request, f"The {contest.kind.pairing_noun} is void.")
        if replay and (action == "replay" or (void_form.is_valid() and "replay" in request.POST)):
            with refusals_as_messages(request):
                number = replay(pairing, user).number
                messages.success(request, f"It will be played again in round {number}.")
        if verdict_form.is_valid() and pairing.round.rules.format.question:
            typed, sides = verdict_form.cleaned_data, verdict_form.human_sides()
            number, proxy = pairing.round.number, Proxy(user, typed["note"])
            give_verdict(pairing.judge, number, sides, typed["confidence"], typed["reason"], proxy)
            messages.success(request, "The verdict is entered.")
        if action and not void_form.errors and not verdict_form.errors:
            return redirect("pairing", pairing.pk)
    context = {
        "contest": contest,
        "pairing": pairing,
        "token": token_for(pairing, user),
        "conversations": pairing.conversations.select_related("partner").order_by("side"),
        "verdicts": list(pairing.verdicts.reverse()),
        "replay": Pairing.objects.filter(replay_of=pairing).first(),
        "reports": shown(AbuseReport.objects.filter(game__round=pairing.round_id)),
        "progress": progress,
        "may_replay": may_replay,
        "obstacle": obstacle,
        "void_form": void_form,
        "verdict_form": verdict_form,
    }
    return render(request, "judging/control/pairing.html", context)


def _progress_of(pairing: Pairing) -> str:
    """Changes when the page has something else to offer."""
    is_over, versions = bool(pairing.round.closed_at), pairing.verdicts.count()
    return f"{pairing.contest.stage}.{is_over}.{pairing.void_code}.{versions}"
