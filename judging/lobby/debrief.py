"""What a person in a study is told of their own games: at the end or, in a class, after each."""

from dataclasses import replace
from typing import Any

from contest.models import Participant, Role
from judging.lobby.voting import may_vote, vote_of
from judging.models import Member, VoidCode
from judging.rounds.voiding import pairings_of
from judging.verdicts.reveal import Reveal, add_transcripts, reveal_of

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
BETWEEN_GAMES = ("ready", "wait")


def fingerprint_of_debrief(person: Participant) -> str:
    """Changes with whatever a debrief waits for. Every phone in a class asks, so it is cheap."""
    awaited = Member.objects.filter(participant=person).values_list(
        "study__phase",
        "study__vote_game",
        "study__vote_game__round__pairings__void_code",
        "participant__pending_erasure",
    )
    settled = pairings_of(person).filter(round__game__is_settled=True).count()
    return "-".join(map(str, [settled, *awaited.get()]))


def has_debrief(member: Member) -> bool:
    in_a_class = member.study.design.classroom and member.games_begun > 0
    return member.step == "done" or (in_a_class and member.step in BETWEEN_GAMES)


def debrief_of(member: Member) -> dict[str, Any]:
    assert has_debrief(member), "It tells who was who."
    # First, so that whatever happens while the rest is read is seen as news.
    fingerprint = fingerprint_of_debrief(member.participant)
    study, (reveal, is_awaited) = member.study, _reveal(member)
    context: dict[str, Any] = {"reveal": reveal}
    if study.design.classroom:
        reveal.games.reverse()
        context["latest"] = replace(reveal, games=reveal.games[:1])
        if reveal.games and not reveal.games[0].reader_hid:
            add_transcripts(reveal.games[0])
        if member.step == "done" and may_vote(member):
            is_awaited = True
            context |= _closing(member)
    is_awaited |= hasattr(member.participant, "pending_erasure")
    return context | {"awaiting": fingerprint if is_awaited else ""}


def _reveal(member: Member) -> tuple[Reveal, bool]:
    """Also whether a game is still to be settled. Until then, nobody in it learns anything."""
    pairings = pairings_of(member.participant)
    rows = pairings.values_list("pk", "void_code", "round__game__is_settled")
    codes = {pk: code for pk, code, is_settled in rows if is_settled}
    named = [Role.PROGRAM] if member.study.design.classroom else []
    reveal = reveal_of(pairings, member.participant, named)
    for number, game in enumerate(reveal.games, start=1):
        game.title = f"Game {number}"
        if code := codes.get(game.pairing):
            game.note += f" {VoidCode(code).label if code in TOLD_IN_FULL else 'A player left.'}"
        elif not game.panes:
            game.note = "The judge is still deciding." if game.reader_hid else "It is closing."
    return reveal, len(codes) < len(reveal.games)


def _closing(member: Member) -> dict[str, Any]:
    study = member.study
    study.refresh_from_db(fields=["phase", "vote_game"])
    if not (vote := vote_of(study)):
        return {"has_more_to_come": True}
    own = member.votes.filter(game=study.vote_game_id).values_list("choice", flat=True).first()
    return {
        "vote": vote,
        "phase": study.phase,
        "own_vote": next((option for option in vote.options if option.key == own), None),
        "was_in_the_game": vote.had_player(member),
    }
