"""A class's vote on one of its own games."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from bots.errors import UserError
from contest.formats.format import Format
from contest.write_lock import transaction_in_turn
from judging.models import Ending, Member, OpenStudy, Pairing, Phase, Side, Vote, counts
from judging.verdicts.reveal import AnswerCount, RevealedGame, add_transcripts, reveal_of


class Option(NamedTuple):
    key: str
    label: str
    votes: int
    is_right: bool


@dataclass(frozen=True)
class ClassVote:
    game: RevealedGame
    options: list[Option]

    @property
    def question(self) -> str:
        if self.game.is_one_choice:
            return "Which is the human?"
        return "Who is human?" if self.game.has_sides else "Is this a human or a program?"

    def had_player(self, member: Member) -> bool:
        players = [self.game.judge, *(pane.judged.player for pane in self.game.panes)]
        return member.participant_id in players

    @property
    def score(self) -> AnswerCount:
        right = sum(option.votes for option in self.options if option.is_right)
        return AnswerCount(right, sum(option.votes for option in self.options))

    @property
    def outcome(self) -> str:
        """By the option that has the most votes."""
        most = max(option.votes for option in self.options)
        leaders = [option.is_right for option in self.options if option.votes == most]
        if not most:
            return "Nobody voted"
        if not any(leaders):
            return "The class was fooled"
        return "The class got it right" if all(leaders) else "The vote is a tie"


def _options(format_: Format) -> dict[str, str]:
    """Each label, by the side or sides that it takes for human."""
    if format_.panes == 1:
        return {"left": "A human", "neither": "A program"}
    one_of_them = dict(Side.choices)
    return one_of_them | (
        {} if format_.question == "which" else {"both": "Both", "neither": "Neither"}
    )


def vote_of(study: OpenStudy) -> ClassVote | None:
    """None if there is no vote, or its game has since been voided or erased."""
    pairings = Pairing.objects.filter(counts(), round__game=study.vote_game_id or 0)
    if not study.vote_game_id or not (reveal := reveal_of(pairings)).games:
        return None
    [game] = reveal.games
    game.title = "The judge’s verdict"
    add_transcripts(game)
    humans = [pane.judged.side for pane in game.panes if pane.judged.is_human]
    answer = "both" if len(humans) == 2 else "".join(humans) or "neither"
    cast = Counter(Vote.objects.filter(game=study.vote_game_id).values_list("choice", flat=True))
    labels = _options(game.format)
    return ClassVote(game, [Option(key, labels[key], cast[key], key == answer) for key in labels])


def may_vote(member: Member) -> bool:
    return not member.participant.erased and member.ending != Ending.REMOVED


@transaction_in_turn()
def cast_vote(member: Member, number: int, choice: str) -> None:
    """It can be changed until the vote closes.

    No change is announced, or each vote would make the server look at every seat again.
    """
    study = OpenStudy.objects.select_for_update().get(pk=member.study_id)
    pairing = Pairing.objects.filter(counts(), round__game=study.vote_game_id or 0).first()
    if study.phase != Phase.VOTE or not pairing or pairing.round.number != number:
        raise UserError("That vote has closed.")
    me = member.participant_id
    if pairing.judge_id == me or pairing.conversations.filter(partner=me).exists():
        raise UserError("You were in this game, so you know the answer.")
    if not may_vote(member) or choice not in _options(pairing.round.rules.format):
        raise UserError("That vote cannot be counted.")
    member.votes.update_or_create(game=pairing.round.game, defaults={"choice": choice})
