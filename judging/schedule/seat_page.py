"""What a judge or confederate can do on their page, and what it shows."""

from contextlib import suppress
from typing import Any

from django.forms import Form
from django.http import HttpRequest

from bots.errors import UserError
from bots.protocol import State
from contest.models import Participant, Role
from contest.write_lock import transaction_in_turn
from judging.rounds.pacing import end_round, may_end_early
from judging.rounds.steps import states_of
from judging.rounds.voiding import pairings_of
from judging.schedule.calls import call_for_help
from judging.schedule.seat_reveal import reveal_finished_demo, reveal_for_seat
from judging.verdicts.decisions import cast_ballot, conversations_of, give_verdict
from judging.verdicts.forms import BallotForm, VerdictForm
from judging.verdicts.judged import judged_panes
from judging.verdicts.review import transcripts_for


def act(request: HttpRequest, me: Participant) -> Form | None:
    """Returns the form only if it has mistakes."""
    format_, is_judge = me.contest.format, me.role == Role.JUDGE
    match request.POST.get("action"):
        case "help":
            call_for_help(me)
        case "verdict" if is_judge and format_.question:
            verdict = VerdictForm(format_, request.POST)
            if not verdict.is_valid():
                return verdict
            typed, sides = verdict.cleaned_data, verdict.human_sides()
            with transaction_in_turn():
                give_verdict(me, typed["round"], sides, typed["confidence"], typed["reason"])
                reveal_finished_demo(me.contest)
        case "ballot" if is_judge and format_.ballot:
            ballot = BallotForm(me, request.POST)
            if not ballot.is_valid():
                return ballot
            cast_ballot(me, ballot.order(), ballot.cleaned_data.get("humans"))
            reveal_finished_demo(me.contest)
        case "end" if may_end_early(me) and (number := states_of([me])[me.pk].round):
            # The time may have run out meanwhile, which is just as good.
            with suppress(UserError):
                end_round(me.contest, number, me)
    return None


def scene(me: Participant, form: Form | None) -> dict[str, Any]:
    state = states_of([me])[me.pk]
    return {"state": state, "rules": me.contest.rules, "may_end_early": may_end_early(me)} | _scene(
        me, state, form
    )


def _scene(me: Participant, state: State, form: Form | None) -> dict[str, Any]:
    match state.step:
        case "verdict" if state.round:
            conversations = list(conversations_of(me).filter(pairing__round__number=state.round))
            if not isinstance(form, VerdictForm):
                form = VerdictForm(me.contest.format, initial={"round": state.round})
            return {"form": form, "transcripts": transcripts_for(me, conversations)}
        case "ballot":
            form = form if isinstance(form, BallotForm) else BallotForm(me)
            transcripts = transcripts_for(me, form.conversations)
            chosen = {pane.key for pane in judged_panes(me.pairings.all()) if pane.taken_for_human}
            said_human = [one.key in chosen for one in form.conversations]
            return {"form": form, "cards": list(zip(form, transcripts, said_human, strict=False))}
        case "revealed":
            return {"reveal": reveal_for_seat(me)}
    begun = pairings_of(me).exclude(round__started_at=None).select_related("round")
    if state.round:
        # A round that is skipped counts as begun, even before its turn.
        begun = begun.filter(round__number__lte=state.round)
    latest = begun.order_by("round__started_at").last()
    scene: dict[str, Any] = {"round_count": me.contest.rounds.count()}
    if latest and latest.void_code:
        # The reason is kept back: "the confederate's laptop died" would say a lot.
        scene["void_round"] = latest.round.number
    elif latest and latest.judge_id == me.pk and latest.verdicts.exists():
        scene["judged_round"] = latest.round.number
    return scene
