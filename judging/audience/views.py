from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from contest.access import own_contest, refusals_as_messages
from contest.kinds import SCHEDULE
from contest.models import Contest, Stage
from judging.audience.reveal import reveal_for_audience
from judging.audience.watched import make_projector_link, revoke_projector_link


@login_not_required
@never_cache
def watch(request: HttpRequest, token: str) -> HttpResponse:
    contest = Contest.objects.filter(watch_token=token).first()
    if contest is None:
        return render(request, "judging/seat/unknown.html", status=404)
    if contest.stage == Stage.REVEALED:
        context = {"contest": contest, "reveal": reveal_for_audience(contest)}
        return render(request, "judging/audience/revealed.html", context)
    return render(request, "judging/audience/watch.html", {"contest": contest})


@never_cache
def projector(request: HttpRequest, contest_id: int) -> HttpResponse:
    # An open study has none: its audience would be its players.
    contest = own_contest(request, contest_id, kind_key=SCHEDULE.key)
    if request.method == "POST":
        with refusals_as_messages(request):
            if request.POST.get("action") == "revoke":
                revoke_projector_link(contest, request.user)
            else:
                make_projector_link(contest, request.user)
        return redirect("projector", contest.pk)
    return render(request, "judging/audience/projector.html", {"contest": contest})
