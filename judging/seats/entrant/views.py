"""An entrant's one page. It never takes the seat, which is their program's."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from contest.entries.wheel import wheel
from contest.kinds import SCHEDULE
from contest.models import Participant, Stage, Status
from judging.seats.entrant.conversations import passes_of, revealed_conversations, with_verdicts
from judging.verdicts.reveal import first_place_in

CONVERSATIONS_A_PAGE = 20
EXAMPLE_BOT = """\
import random


def reply(said, history):
    if not history:
        return "Hello! A bit nervous here."
    if said.endswith("?"):
        return random.choice(["Hard to say.", "No idea, you?"])
    return "Go on."
"""


def entrant_page(request: HttpRequest, entry: Participant) -> HttpResponse:
    """The open page asks, by `seen`, whether anything has changed."""
    standing = f"{entry.contest.stage} {entry.status}"
    seen, connected = request.GET.get("seen"), str(int(entry.is_connected))
    if seen and request.headers.get("HX-Request"):
        if seen != standing:
            return HttpResponseClientRefresh()
        if request.GET.get("connected") == connected:
            return HttpResponse(status=204)
    conversations = revealed_conversations(entry)
    page = Paginator(conversations, CONVERSATIONS_A_PAGE).get_page(request.GET.get("page"))
    passes = passes_of(entry, conversations)
    has_winner = entry.contest.stage == Stage.REVEALED and entry.contest.kind is SCHEDULE
    first_place = first_place_in(entry.contest) if has_winner else []
    context = {
        "me": entry,
        "contest": entry.contest,
        "standing": standing,
        "connected": connected,
        "may_play": entry.status == Status.IN and entry.contest.stage != Stage.REVEALED,
        "link": _for_a_shell(request, entry.get_absolute_url()),
        "wheel": _for_a_shell(request, reverse("wheel", args=[entry.token])),
        "example_bot": EXAMPLE_BOT,
        "page": page,
        "conversations": with_verdicts(entry, list(page)) if page else [],
        "judged": len(passes),
        "passed": sum(passes),
        "is_first": entry.name in first_place,
        "is_shared": len(first_place) > 1,
    }
    return render(request, "judging/seat/entrant/page.html", context)


def _for_a_shell(request: HttpRequest, path: str) -> str:
    """The brackets of an IPv6 address are a pattern to some shells. All take double quotes."""
    url = request.build_absolute_uri(path)
    return f'"{url}"' if "[" in url else url


@login_not_required
@never_cache
def download_wheel(request: HttpRequest, token: str) -> HttpResponse:
    get_object_or_404(Participant.everyone, token=token)
    return HttpResponse(wheel(), content_type="application/zip")
