"""What a teacher does to bring a class to its close. See docs/class.md."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing, why_not_now
from contest.models import Stage
from judging.lobby.progress import bring_to_an_end
from judging.lobby.studies import end_all_play
from judging.models import Ending, OpenStudy, Phase, counts
from judging.rounds.pacing import stop_clock

CLOSING = [Phase.SCORE, Phase.VOTE, Phase.TALLY, Phase.ANSWER]


@contextmanager
def _moving(
    study: OpenStudy, actor: Actor, action: Action, to: Phase, after: list[Phase]
) -> Iterator[None]:
    """`after` are the phases from which it is allowed, since an old tab may be out of step."""
    with changing(study.contest, actor, action):
        study.refresh_from_db()
        if study.contest.stage == Stage.SETUP:
            raise UserError(why_not_now(study.contest))
        if study.phase not in after:
            raise UserError("The class has already moved on from that step.")
        study.phase, study.is_admitting = to, False
        yield
        study.save(update_fields=["phase", "is_admitting", "vote_game"])


def end_games(study: OpenStudy, actor: Actor) -> None:
    """Every chat stops now. Its judge still gives a verdict, so an early bell loses no game."""
    with _moving(study, actor, Action.ENDED_CLASS_GAMES, Phase.LAST_VERDICTS, [Phase.GAMES]):
        stop_clock(study.contest.rounds.filter(closed_at=None))
        for member in study.members.filter(ending="").exclude(step__in=["chat", "verdict"]):
            bring_to_an_end(member, Ending.FINISHED)


def show_score(study: OpenStudy, actor: Actor) -> None:
    """A game with no verdict yet does not count, so that nobody decides with the score in view."""
    with _moving(study, actor, Action.SHOWED_CLASS_SCORE, Phase.SCORE, list(Phase)):
        study.vote_game = None
        end_all_play(study, Ending.FINISHED)


def open_vote(study: OpenStudy, actor: Actor, number: int) -> None:
    with _moving(study, actor, Action.OPENED_CLASS_VOTE, Phase.VOTE, CLOSING):
        games = study.games.filter(counts("round__pairings"), is_settled=True, votes=None)
        study.vote_game = games.filter(round__number=number).first()
        if study.vote_game is None:
            raise UserError("That game does not count, or has had its vote. Choose another.")


def close_vote(study: OpenStudy, actor: Actor) -> None:
    with _moving(study, actor, Action.CLOSED_CLASS_VOTE, Phase.TALLY, [Phase.VOTE]):
        pass


def show_answer(study: OpenStudy, actor: Actor) -> None:
    with _moving(study, actor, Action.SHOWED_CLASS_ANSWER, Phase.ANSWER, [Phase.TALLY]):
        pass


def pick_reason(study: OpenStudy, actor: Actor, number: int, is_picked: bool) -> None:
    """Whether the closing screen shows the reason that the judge of this game gave."""
    action = Action.PICKED_REASON if is_picked else Action.UNPICKED_REASON
    with changing(study.contest, actor, action, round=number):
        game = study.games.filter(round__number=number, is_settled=True)
        if not game.update(is_reason_picked=is_picked):
            raise UserError("That game has no verdict yet.")


STEPS = {
    "end-games": end_games,
    "show-score": show_score,
    "close-vote": close_vote,
    "show-answer": show_answer,
}
