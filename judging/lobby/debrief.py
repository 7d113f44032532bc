"""What a person in a study is told of their own games."""

from typing import NamedTuple

from judging.models import Member, VoidCode
from judging.rounds.voiding import pairings_of
from judging.verdicts.reveal import Reveal, reveal_of

# Nobody is told that they were reported, or who withdrew.
TOLD_IN_FULL = (
    VoidCode.BY_ORGANISER,
    VoidCode.STUDY_ENDED,
    VoidCode.NO_VERDICT,
    VoidCode.TOO_SHORT,
    VoidCode.JUDGE_SILENT,
    VoidCode.HUMAN_SILENT,
    VoidCode.PROGRAM_SILENT,
)


class Debrief(NamedTuple):
    reveal: Reveal
    is_awaited: bool
    """A verdict on them is still to come."""


def debrief_of(member: Member) -> Debrief:
    assert member.ending, "It tells who was who."
    pairings = pairings_of(member.participant)
    unsettled = pairings.filter(round__game__is_settled=False)
    awaited = set(unsettled.values_list("pk", flat=True))
    codes = dict(pairings.values_list("pk", "void_code"))
    reveal = reveal_of(pairings, member.participant, named=())
    for number, game in enumerate(reveal.games, start=1):
        game.title = f"Game {number}"
        if game.pairing in awaited and not game.panes:
            game.note = "The judge is still deciding."
        elif code := codes.get(game.pairing):
            game.note += f" {VoidCode(code).label if code in TOLD_IN_FULL else 'A player left.'}"
    return Debrief(reveal, bool(awaited))
