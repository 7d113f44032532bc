"""A person's way through a study. All but the first are called with the contest's row held."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.protocol import Step
from contest import clock
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import AuditEvent
from contest.prepared import reread
from judging.lobby.questionnaires import questions_for
from judging.models import Ending, Member, Phase
from judging.models.members import OWED_IN_FULL
from judging.models.questions import When


@contextmanager
def changing_member(member: Member, actor: Actor, action: Action) -> Iterator[AuditEvent]:
    """As `changing`, with the member read afresh."""
    with changing(member.study.contest, actor, action, about=[member.participant]) as event:
        reread(member)
        yield event


def move(member: Member, step: Step) -> None:
    member.step, member.since, member.is_warned = step, clock.now(), False
    member.save()


def ask(member: Member, when: When) -> bool:
    """False if there is nothing to ask them."""
    if not questions_for(member, when):
        return False
    member.asking = when
    move(member, "questions")
    return True


def move_on(member: Member) -> None:
    """To whatever comes before their next game, if they have one."""
    if member.games_begun >= member.games_due or member.study.phase != Phase.GAMES:
        bring_to_an_end(member, Ending.FINISHED)
    elif member.consents.filter(wording=member.wording).exists():
        move(member, "ready")
    else:
        move(member, "consent")


def bring_to_an_end(member: Member, ending: Ending) -> None:
    if member.ending:
        return
    is_answering = member.step == "questions"
    # They have played every game, and only the questions on the last are unanswered.
    if ending == Ending.IDLE and is_answering and member.games_begun >= member.games_due:
        ending = Ending.FINISHED
    member.ending, member.ended_at = ending, clock.now()
    if ending in OWED_IN_FULL and is_answering:
        # What they have typed must not be lost. The last questions follow these.
        move(member, "questions")
    elif ending not in OWED_IN_FULL or not ask(member, "end"):
        move(member, "done")
