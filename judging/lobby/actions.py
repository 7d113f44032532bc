"""What a person in a study can do, and what an organiser can do to one."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.backup.erasures import WITH_ID, note_erasure
from contest.changes import Actor, announce_change, holding
from judging.erasure.finishing import finish_erasures
from judging.erasure.people import erase_person
from judging.lobby.games import (
    LEAVING,
    REMOVAL,
    WITHDRAWAL,
    Departure,
    silent_sides,
    walk_out,
    wrap_up,
)
from judging.lobby.joining import wording_shown
from judging.lobby.progress import ask, bring_to_an_end, changing_member, move, move_on
from judging.lobby.questionnaires import QuestionnaireForm
from judging.lobby.tick import ON_A_PAGE
from judging.models import Ending, Member, Response, Side, VoidCode
from judging.rounds.pacing import end_round
from judging.verdicts.decisions import give_verdict


class OutOfTurn(UserError):
    """A second click, or a page that is out of date. Showing the present step is the answer."""


def _expect(member: Member, step: str) -> None:
    if member.step != step:
        raise OutOfTurn("That step is over.")


def agree_again(member: Member, version: int) -> None:
    with changing_member(member, member.participant, Action.AGREED_TO_NEW_WORDING) as event:
        _expect(member, "consent")
        wording = wording_shown(member.study, member.condition, version)
        member.consents.get_or_create(wording=wording)
        event.details["wording"] = version
        move(member, "ready")


def enter_lobby(member: Member) -> None:
    with changing_member(member, member.participant, Action.ENTERED_LOBBY):
        _expect(member, "ready")
        move(member, "wait")


def stay(member: Member) -> None:
    """Answers a warning. In a game only typing does, since that is what the other side needs."""
    warned = Member.objects.filter(pk=member.pk, step__in=ON_A_PAGE, ending="", is_warned=True)
    if warned.update(since=clock.now(), is_warned=False):
        announce_change(member.study.contest)


def stop_chatting(member: Member) -> None:
    if member.step == "chat" and member.game and member.is_judging:
        if silent_sides(member.game.pairing):
            raise UserError("Exchange at least one message with each partner before you decide.")
        # The time may have run out meanwhile, which is just as good.
        with suppress(UserError):
            end_round(member.study.contest, member.game.round.number, member.participant)


def judge_game(
    member: Member, number: int, human_sides: Sequence[Side], confidence: int, reason: str
) -> None:
    """`number` counts the person's own games. A verdict is final, since the debrief follows."""
    with holding((study := member.study).contest):
        member.refresh_from_db(from_queryset=Member.objects.select_related("game__round"))
        _expect(member, "verdict")
        if not member.game or number != member.games_begun:
            raise OutOfTurn("That game is over.")
        give_verdict(member.participant, member.game.round.number, human_sides, confidence, reason)
        member.game.study = study
        wrap_up(member.game)


def answer_questions(member: Member, asked: str, form: QuestionnaireForm) -> None:
    with changing_member(member, member.participant, Action.FINISHED_QUESTIONS):
        _expect(member, "questions")
        if asked != occasion_of(member):
            raise OutOfTurn("Those questions are over.")
        # Answers about a game go with it, since they may quote whoever was erased.
        game = member.game if member.asking == "after-game" else None
        if not game or game.pairing.void_code != VoidCode.ERASED:
            Response.objects.bulk_create(form.responses(member))
        # Off the page, so that an ending does not keep them on it.
        member.step = "ready"
        if not member.ending:
            move_on(member)
        elif member.asking == "end" or not ask(member, "end"):
            move(member, "done")


def occasion_of(member: Member) -> str:
    """Tells one asking of questions from the next, so that a second tab cannot misfile answers."""
    return f"{member.asking} {member.games_begun}"


def leave(member: Member) -> None:
    with changing_member(member, member.participant, Action.LEFT_STUDY):
        _take_out(member, Ending.LEFT, LEAVING)


def remove(member: Member, actor: Actor) -> None:
    with changing_member(member, actor, Action.REMOVED_PERSON):
        _take_out(member, Ending.REMOVED, REMOVAL)


def _take_out(member: Member, ending: Ending, cause: Departure) -> None:
    if member.ending:
        raise OutOfTurn(f"{member} has already finished.")
    walk_out(member, cause)
    bring_to_an_end(member, ending)


def withdraw(member: Member) -> None:
    """Their id stays, tied to nothing that they did, so that they can still be paid."""
    with changing_member(member, member.participant, Action.WITHDREW):
        if member.participant.erased:
            raise OutOfTurn("That is done already.")
        _erase(member, member.participant)


def erase(member: Member, actor: Actor) -> None:
    with changing_member(member, actor, Action.ERASED_RECRUITMENT_ID):
        member.recruitment_id = member.prolific_session_id = ""
        note_erasure(member.participant.key + WITH_ID)
        _erase(member, actor)


def _erase(member: Member, actor: Actor) -> None:
    walk_out(member, WITHDRAWAL)
    bring_to_an_end(member, Ending.LEFT)
    member.parameters = {}
    move(member, "done")
    member.responses.all().delete()
    member.votes.all().delete()
    # The others wait for the organiser, who would otherwise never learn of the abuse.
    member.reports.filter(is_handled=True).delete()
    erase_person(member.participant, actor)
    transaction.on_commit(finish_erasures, robust=True)
