"""A person's page in an open study. It is a seat like any other, with more steps and both roles."""

from contextlib import suppress
from typing import Any

from django.forms import Form
from django.http import HttpRequest

from contest import clock
from contest.access import number_in
from contest.models import Participant, Role
from contest.prepared import load_related
from judging.lobby import actions, recruitment, reports, voting
from judging.lobby.debrief import debrief_of, has_debrief
from judging.lobby.questionnaires import QuestionnaireForm, questions_for
from judging.lobby.steps import state_of_member
from judging.models import Member
from judging.models.design import silence_limit
from judging.verdicts.decisions import conversations_of
from judging.verdicts.forms import VerdictForm
from judging.verdicts.review import transcripts_for

PLAIN_ACTIONS = {
    "ready": actions.enter_lobby,
    "stay": actions.stay,
    "end": actions.stop_chatting,
    "leave": actions.leave,
    "withdraw": actions.withdraw,
}


def _member_of(me: Participant) -> Member:
    """With the contest that has been read already."""
    load_related(me, "member", "study")
    me.member.study.contest = me.contest
    return me.member


def act(request: HttpRequest, me: Participant) -> Form | None:
    """Returns the form only if it has mistakes."""
    member, action = _member_of(me), request.POST.get("action", "")
    with suppress(actions.OutOfTurn):
        if action in PLAIN_ACTIONS:
            PLAIN_ACTIONS[action](member)
        elif action == "agree":
            actions.agree_again(member, number_in(request.POST.get("wording")))
        elif action == "report":
            text = request.POST.get("text", "").replace("\0", "").strip()
            reports.report_abuse(member, number_in(request.POST.get("game")), text)
        elif action == "vote":
            number = number_in(request.POST.get("game"))
            voting.cast_vote(member, number, request.POST.get("choice", ""))
        elif action == "answer" and request.POST.get("asked") == actions.occasion_of(member):
            # As they stood on the person's page, though the organiser may have changed them since.
            version = number_in(request.POST.get("design"))
            design = member.study.design_at(version)
            questions = QuestionnaireForm(
                questions_for(member, member.asking, design), request.POST, version
            )
            if not questions.is_valid():
                return questions
            actions.answer_questions(member, request.POST["asked"], questions)
        elif action == "verdict":
            verdict = VerdictForm(member.study.rules_for(member.condition).format, request.POST)
            if not verdict.is_valid():
                return verdict
            typed, sides = verdict.cleaned_data, verdict.human_sides()
            actions.judge_game(member, typed["round"], sides, typed["confidence"], typed["reason"])
    return None


def scene(me: Participant, form: Form | None) -> dict[str, Any]:
    member = _member_of(me)
    study = member.study
    rules = study.rules_for(member.condition)
    context: dict[str, Any] = {
        # From the very row that the scene is made from, since the lobby may move them on meanwhile.
        "state": state_of_member(member),
        "may_end_early": True,
        "rules": rules,
        "seconds_to_answer": silence_limit(study.design.silence_seconds, rules.whole_messages),
        "member": member,
        "study": study,
        "witness_instructions": rules.points_for(Role.CONFEDERATE),
        "has_reported": reports.has_reported(member),
    }
    match member.step:
        case "verdict" if member.game:
            conversations = conversations_of(me).filter(pairing__round=member.game.round_id)
            if not isinstance(form, VerdictForm):
                form = VerdictForm(rules.format, initial={"round": member.games_begun})
            context |= {"form": form, "transcripts": transcripts_for(me, list(conversations))}
        case "questions":
            if not isinstance(form, QuestionnaireForm):
                form = QuestionnaireForm(
                    questions_for(member, member.asking), version=study.version
                )
            context |= {"form": form, "asked": actions.occasion_of(member)}
        case "wait":
            context["waited_ms"] = clock.now_ms() - clock.unix_ms(member.since)
        case "done":
            context["closing"] = (
                study.design.condition(member.condition).closing or study.design.closing
            )
            context |= recruitment.way_back_for(member)
    return context | (debrief_of(member) if has_debrief(member) else {})
