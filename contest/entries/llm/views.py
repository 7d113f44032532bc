from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from bots.llm.endpoints import endpoint_names
from contest.access import own_participant
from contest.entries.llm.forms import LanguageModelForm
from contest.entries.records import appearance_record
from contest.entries.setup import configure_entry
from contest.models import Participant

CONVERSATIONS_SHOWN = 20


@never_cache
def page(request: HttpRequest, participant_id: int) -> HttpResponse:
    entry = own_participant(request, participant_id, engine="llm")
    form = LanguageModelForm(entry, request.POST or None)
    if form.is_valid():
        configure_entry(entry, request.user, **form.cleaned_data)
        messages.success(request, "Saved. It applies from the next conversation.")
        return redirect("entry-llm", entry.pk)
    context = {"contest": entry.contest, "form": form, "has_endpoints": bool(endpoint_names())}
    return render(request, "contest/entries/llm.html", context | _usage(entry))


@never_cache
def usage(request: HttpRequest, participant_id: int) -> HttpResponse:
    entry = own_participant(request, participant_id, engine="llm")
    return render(request, "contest/entries/llm_usage.html", _usage(entry))


def _usage(entry: Participant) -> dict[str, Any]:
    totals = entry.appearances.aggregate(
        read=Sum("tokens_in", default=0),
        written=Sum("tokens_out", default=0),
        guessed=Count("pk", filter=Q(estimated=True)),
        conversations=Count("pk"),
    )
    return {
        "entry": entry,
        "totals": totals,
        "spent": totals["read"] + totals["written"],
        "cap": entry.settings.get("token_cap"),
        "latest": entry.appearances.reverse()[:CONVERSATIONS_SHOWN],
    }


@never_cache
def record(request: HttpRequest, participant_id: int) -> HttpResponse:
    entry = own_participant(request, participant_id, engine="llm")
    conversations = [
        {"conversation": one.conversation, "trial": one.in_trial, "started_at": one.started_at}
        | appearance_record(one)
        for one in entry.appearances.all()
    ]
    heading = {"format": "parlour-entry", "version": 1, "entry": entry.name}
    return JsonResponse(
        heading | {"conversations": conversations},
        json_dumps_params={"indent": 1, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="entry-record.json"'},
    )
