"""A participant's page. Its address is the only credential, so there is no cookie to forge."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from bots.errors import UserError
from bots.protocol import MAX_LINE_CHARS
from contest.models import Participant, Role, Status
from contest.prepared import load_related, row_with
from judging.kinds import behaviour_of
from judging.models import Side
from judging.seats.entrant.views import entrant_page


@login_not_required
@csrf_exempt
@never_cache
def seat(request: HttpRequest, token: str) -> HttpResponse:
    me = _seat_with(token)
    if me is None or me.status == Status.EXAMINER:
        unknown = render(request, "judging/seat/unknown.html", status=404)
        unknown["HX-Refresh"] = "true"  # An entrant's open page learns that its link was revoked.
        return unknown
    if me.role == Role.PROGRAM:
        # A chat page would take the seat away from the program.
        return entrant_page(request, me)
    behaviour, form, refusal = behaviour_of(me.contest), None, ""
    if (seen := request.GET.get("seen")) and seen == behaviour.fingerprint_of_seat(me):
        return HttpResponse(status=204)
    # The page's script asks for that alone, which spares a hall a redirect and a new socket each.
    is_for_scene = "scene" in request.GET
    if request.method == "POST":
        try:
            form = behaviour.act_at_seat(request, me)
        except UserError as error:
            refusal = str(error)
        if not form and not refusal:
            if not is_for_scene or not (changed := _seat_with(token)):
                return redirect(me)
            me = changed
    scene = behaviour.seat_scene(me, form)
    context = {
        "me": me,
        "contest": me.contest,
        "is_chatting": scene["state"].step in ("chat", "paused"),
        "is_for_scene": is_for_scene,
        "refusal": refusal,
        "is_judge": me.role == Role.JUDGE,
        "sides": list(Side)[: scene["rules"].format.panes] if me.role == Role.JUDGE else [],
        "instructions": scene["rules"].points_for(me.role),
        "max_line_chars": MAX_LINE_CHARS,
    }
    return render(request, behaviour.seat_template, context | scene)


def _seat_with(token: str) -> Participant | None:
    if me := row_with(Participant, token=token):
        load_related(me, "contest", "rules")
    return me
