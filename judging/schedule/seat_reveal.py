"""The end of a contest, for a judge or confederate."""

from contest.models import Contest, Participant, Role
from judging.rounds.stages import lock_contest, reveal_contest
from judging.rounds.steps import states_of
from judging.rounds.voiding import pairings_of
from judging.verdicts.reveal import Reveal, add_transcripts, first_place_in, reveal_of


def reveal_for_seat(me: Participant) -> Reveal:
    reveal = reveal_of(pairings_of(me), me, named=Role.values)
    if not me.contest.is_demo:
        reveal.first_place = first_place_in(me.contest)
    if me.role == Role.JUDGE and len(reveal.games) == 1:
        add_transcripts(reveal.games[0])
    return reveal


def reveal_finished_demo(contest: Contest) -> None:
    """Its player is its organiser too, and should not have to change roles to see the answer."""
    if contest.is_demo:
        players = list(contest.participants.all())
        if all(state.step == "done" for state in states_of(players).values()):
            lock_contest(contest, None)
            reveal_contest(contest, None)
