"""How a game ends, and whether it counts.

Programs never walk out, report abuse or withdraw. So when a hidden person does, nothing changes for
the judge: the pane goes quiet, as a stalled program's would, and one rule on silence ends both.

The judge gives a verdict after either. It counts against a silent program, whose failures are part
of its score, but not against a human who has gone, which would flatter the program.
"""

from typing import NamedTuple

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import changing
from contest.models import Participant, Role, Status
from judging.erasure.people import erase_games_of
from judging.keys import log
from judging.keys.release import Release, lines_seen
from judging.lobby.progress import ask, bring_to_an_end, move, move_on
from judging.models import Author, Ending, Game, Member, OpenStudy, Pairing, VoidCode
from judging.rounds.pacing import stop_clock


class Departure(NamedTuple):
    """Why a game is void when somebody goes, by their role in it."""

    as_judge: VoidCode
    as_hidden_human: VoidCode


LEAVING = Departure(VoidCode.JUDGE_LEFT, VoidCode.HUMAN_LEFT)
REMOVAL = Departure(VoidCode.JUDGE_REMOVED, VoidCode.HUMAN_REMOVED)
WITHDRAWAL = Departure(VoidCode.JUDGE_WITHDREW, VoidCode.HUMAN_WITHDREW)
REPORTING = Departure(VoidCode.JUDGE_REPORTED, VoidCode.HUMAN_REPORTED)


def walk_out(member: Member, cause: Departure) -> bool:
    """Marks the game that they are in the middle of. False if none. The contest's row is held."""
    game = member.game
    if member.step != "chat" or not game or not game.round.ends_at:
        return False
    if game.round.ends_at <= clock.now():
        return False
    if member.is_judging:
        cut_short(game, cause.as_judge)
    else:
        _mark_void(game, cause.as_hidden_human)
    return True


def _mark_void(game: Game, code: VoidCode) -> None:
    """The first cause stands."""
    Game.objects.filter(pk=game.pk, void_code="").update(void_code=code)


def cut_short(game: Game, code: VoidCode) -> None:
    """The contest's row is held."""
    _mark_void(game, code)
    Game.objects.filter(pk=game.pk).update(is_cut_short=True)
    stop_clock(game.study.contest.rounds.filter(pk=game.round_id))


def end_for_silence(study: OpenStudy, round_id: int, participant_id: int) -> None:
    with changing(study.contest, None, Action.ENDED_GAME_FOR_SILENCE) as event:
        game = study.games.get(round=round_id)
        if game.is_cut_short or game.ended_in_silence or game.round.closed_at:
            raise UserError(f"{game} is over already.")
        silent = study.contest.participants.get(pk=participant_id)
        event.about, event.details["round"] = [silent.pk], game.round.number
        judge = game.pairing.judge
        if silent == judge:
            cut_short(game, VoidCode.JUDGE_SILENT)
        else:
            # One who has been warned has gone too, though a program fell silent a moment sooner.
            warned = game.players.filter(step="chat", is_warned=True).exclude(participant=judge)
            if silent.role != Role.PROGRAM or warned.exists():
                _mark_void(game, VoidCode.HUMAN_SILENT)
            Game.objects.filter(pk=game.pk).update(ended_in_silence=True)
            stop_clock(study.contest.rounds.filter(pk=round_id))
        for member in game.players.filter(participant=silent, step="chat"):
            bring_to_an_end(member, Ending.IDLE)


def wrap_up(game: Game) -> None:
    """Moves the players of a closed game on, and settles it unless a verdict is still to come."""
    with changing(game.study.contest, None, Action.WRAPPED_UP_GAME) as event:
        game.refresh_from_db(from_queryset=Game.objects.select_related("round", "study"))
        if game.is_settled or not game.round.closed_at:
            raise UserError(f"{game} has nothing to wrap up.")
        pairing = game.pairing
        if pairing.void_code:
            game.is_cut_short = True
            game.save(update_fields=["is_cut_short"])
        event.details["round"] = game.round.number
        if not _move_players_on(game, pairing):
            _settle(game, pairing)


def _move_players_on(game: Game, pairing: Pairing) -> bool:
    """Returns whether the judge stays to give a verdict."""
    wants_verdict = not (game.is_cut_short or pairing.verdicts.exists())
    judge_stays = False
    for member in game.players.filter(step__in=["chat", "verdict"]):
        member.study = game.study
        if wants_verdict and member.participant_id == pairing.judge_id:
            judge_stays = True
            if member.step == "chat":
                move(member, "verdict")
        elif game.is_cut_short or not ask(member, "after-game"):
            move_on(member)
    return judge_stays


def _settle(game: Game, pairing: Pairing) -> None:
    game.is_settled = True
    game.save(update_fields=["is_settled"])
    pairing.void_code = (
        pairing.void_code
        or game.void_code
        or ("" if pairing.verdicts.exists() else VoidCode.NO_VERDICT)
        or ("" if _people_spoke(pairing) else VoidCode.TOO_SHORT)
    )
    pairing.save(update_fields=["void_code"])
    seated = [pairing.judge_id, *pairing.conversations.values_list("partner", flat=True)]
    for person in Participant.everyone.filter(pk__in=seated, status=Status.ERASED):
        erase_games_of(person)


def _people_spoke(pairing: Pairing) -> bool:
    """The judge in every pane, and each hidden human. A mute program is judged as it is."""
    programs = pairing.conversations.filter(partner__role=Role.PROGRAM).values_list("pk", flat=True)
    silent = silent_sides(pairing)
    return not silent or silent <= {(pk, Author.PARTNER.value) for pk in programs}


def silent_sides(pairing: Pairing) -> set[log.Stream]:
    """Those that have shown their reader nothing so far."""
    conversations = list(pairing.conversations.values_list("pk", flat=True))
    streams, whole_messages = log.read(conversations), pairing.round.rules.whole_messages

    def has_spoken(stream: log.Stream) -> bool:
        shown = Release(0, whole_messages).keys_of_all(streams[stream])
        return any(line.text.strip() for line in lines_seen([], shown, whole_messages))

    sides = {(pk, author.value) for pk in conversations for author in Author}
    return {side for side in sides if not has_spoken(side)}
