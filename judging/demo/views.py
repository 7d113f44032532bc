from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from contest.access import organiser
from contest.entries.setup import preparation
from contest.models import Role
from judging.demo.game import game_with_stand_in, is_unplayed, latest_game, unplayed_game
from judging.demo.guests import demo_guest


@login_not_required
@never_cache
def demo(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    game = latest_game() or unplayed_game()
    match request.POST.get("action"):
        case "stand-in":
            return redirect(game_with_stand_in().participants.get(role=Role.JUDGE))
        case "again":
            unplayed_game()
            return redirect("demo")
        case "organise":
            if not request.user.is_authenticated:
                login(request, demo_guest(), backend="judging.demo.guests.GuestBackend")
            game.organisers.add(organiser(request))
            return redirect(game)
    seats = {member.role: member for member in game.participants.all()}
    context = {**seats, "is_unplayed": is_unplayed(game), "job": preparation("megahal")}
    return render(request, "judging/demo.html", context)
