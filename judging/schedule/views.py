"""The schedule, and one player: a substitute, a paper ballot, a call for help, or erasure."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from contest.access import number_in, organiser, own_participant, refusals_as_messages
from contest.forms import RenameForm
from contest.models import Contest, Participant, Role
from contest.person_details import rename_participant
from contest.wording import counted
from judging.erasure.finishing import finish_erasures
from judging.erasure.people import erase_person
from judging.rounds.listing import tables_of
from judging.rounds.pacing import current_round
from judging.rounds.voiding import pairings_of, rounds_begun
from judging.schedule.calls import answer_call
from judging.schedule.forms import SubstituteForm
from judging.schedule.handover import Handover
from judging.schedule.substitutes import bring_back, drop_out, substitute
from judging.verdicts.decisions import Proxy, cast_ballot
from judging.verdicts.entered_forms import EnteredBallotForm

PAIRINGS_A_PAGE = 200


def schedule_page(request: HttpRequest, contest: Contest) -> HttpResponse:
    """A long one comes in pages, and opens at the round that is asked for or being played."""
    judges = contest.participants.filter(role=Role.JUDGE, replaced_by=None).count()
    pages = Paginator(contest.rounds.all(), max(1, PAIRINGS_A_PAGE // max(1, judges)))
    current = current_round(contest)
    wanted = number_in(request.GET.get("round")) or (current.number if current else 1)
    page = pages.get_page(request.GET.get("page") or (wanted - 1) // pages.per_page + 1)
    context = {
        "contest": contest,
        "page": page,
        "rounds": tables_of(contest, page),
        "has_begun": rounds_begun(contest).exists(),
    }
    return render(request, "judging/schedule/rounds.html", context)


def player_page(request: HttpRequest, player: Participant) -> HttpResponse:
    contest, action = player.contest, request.POST.get("action")
    form = SubstituteForm(player, request.POST if action == "substitute" else None)
    name_form = RenameForm(player, request.POST if action == "rename" else None)
    with refusals_as_messages(request):
        match action:
            case "rename" if name_form.is_valid():
                rename_participant(player, request.user, name_form.cleaned_data["name"])
                messages.success(request, "The name is saved.")
                return redirect("player", player.pk)
            case "substitute" if form.is_valid():
                known = set(contest.participants.values_list("pk", flat=True))
                handover = substitute(player, request.user, form.cleaned_data["who"])
                news = f"{handover.player} plays for {player}. {_described(handover)}"
                if handover.player.pk in known:
                    messages.success(request, news)
                    return redirect("control-room", contest.pk)
                messages.success(request, f"{news} Give them this link.")
                return redirect("link", handover.player.pk)
            case "drop":
                drop_out(player, request.user)
                messages.success(request, f"The {contest.kind.noun} goes on without {player}.")
                return redirect("control-room", contest.pk)
            case "bring-back" if Role.JUDGE in contest.kind.listed_roles:
                handover = bring_back(player, request.user)
                messages.success(request, f"{player} is back. {_described(handover)}")
                return redirect("control-room", contest.pk)
            case "helped":
                answer_call(player, request.user)
                return redirect("control-room", contest.pk)
            case "erase":
                erase_person(player, request.user)
                finish_erasures()
                return redirect("player", player.pk)
    context = {
        "contest": contest,
        "player": player,
        "form": form,
        "name_form": name_form,
        "has_begun": rounds_begun(contest).exists(),
        "other_role": Role.CONFEDERATE if player.role == Role.JUDGE else Role.JUDGE,
        "pairings": pairings_of(player).select_related("round").order_by("round__number"),
    }
    return render(request, "judging/control/player.html", context)


def _described(handover: Handover) -> str:
    _, kept, moved, void = handover
    if kept + moved:
        news = [f"They take on {counted(kept + moved, 'pairing')}."]
    else:
        news = ["No pairing was left to play. A void one can be played again from its page."]
    if moved:
        news.append(f"In the schedule, {counted(moved, 'pairing')} moved to another round.")
    if void:
        news.append(f"Still void, because a player is lacking: {counted(void, 'pairing')}.")
    return " ".join(news)


@never_cache
def paper_ballot(request: HttpRequest, participant_id: int) -> HttpResponse:
    judge = own_participant(request, participant_id, role=Role.JUDGE)
    contest = judge.contest
    if not contest.format.ballot:
        raise Http404
    form = EnteredBallotForm(judge, request.POST or None)
    if form.is_valid():
        with refusals_as_messages(request):
            proxy = Proxy(organiser(request), form.cleaned_data["note"])
            cast_ballot(judge, form.order(), form.cleaned_data.get("humans"), proxy)
            messages.success(request, "The ballot is entered.")
            return redirect("paper-ballot", judge.pk)
    labels = {field.name: field.label for field in form}
    ballots = [
        (ballot, [labels.get(key, "a void one") for key in ballot.order])
        for ballot in judge.ballots.reverse()
    ]
    context = {"contest": contest, "judge": judge, "form": form, "ballots": ballots}
    return render(request, "judging/control/ballot.html", context)
