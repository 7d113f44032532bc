"""A game from its start until it is settled.

Programs never walk out, report abuse or withdraw. So when a hidden person does, nothing changes for
the judge: the pane goes quiet, as a stalled program's would, and one rule on silence ends both.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from random import Random

from django.db.models import Count, Max, Q
from django.utils import timezone

from bots.errors import UserError
from contest.changes import changing
from contest.models import Contest, Role, Stage
from judging import log
from judging.day.erasure import erase_pairing
from judging.lobby.matching import Person, Program, next_table
from judging.lobby.progress import bring_to_an_end, move, move_on
from judging.models import Author, Conversation, Ending, Game, Member, OpenStudy, Pairing
from judging.release import Release, lines_seen
from judging.rounds import seat_at_tables, start_clock, stop_clock

LOBBY = "the lobby"

NO_VERDICT = "The judge gave no verdict."
TOO_SHORT = "A conversation had no message from one of its sides."
# A built-in bot holds any number of conversations, so it always has room for both panes.
SEATS_OF_A_BUILT_IN = 2


class NobodyToPair(UserError):
    pass


def meetings_of(participant_ids: Collection[int]) -> defaultdict[int, Counter[int]]:
    """For each of them, how often they have met each other player."""
    theirs = Q(pairing__judge__in=participant_ids) | Q(partner__in=participant_ids)
    met: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for judge, partner in Conversation.objects.filter(theirs).values_list(
        "pairing__judge", "partner"
    ):
        met[judge][partner] += 1
        met[partner][judge] += 1
    return met


def plan_game(study: OpenStudy) -> tuple[int, list[int], int] | None:
    """The judge, partners and number of the game that could start now."""
    contest, now = study.contest, timezone.now()
    waiting = list(
        study.members.filter(ending="", step="wait", participant__connected_until__gt=now)
        .order_by("since", "pk")
        .values_list("participant", "games_begun", "games_as_judge")
    )
    if len(waiting) < 2:
        return None
    met = meetings_of([pk for pk, _, _ in waiting])
    number = (contest.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    people = [Person(*row, met[row[0]]) for row in waiting]
    table = next_table(
        people, _programs(contest), contest.format, Random(f"{contest.seed} {number}")
    )
    return (*table, number) if table else None


def _programs(contest: Contest) -> list[Program]:
    here = Q(conversations__pairing__round__contest=contest)
    programs = contest.participants.filter(
        role=Role.PROGRAM, has_left=False, connected_until__gt=timezone.now()
    ).annotate(
        games=Count("conversations", filter=here),
        running=Count(
            "conversations", filter=here & Q(conversations__pairing__round__closed_at=None)
        ),
    )
    return [
        Program(one.pk, one.games, SEATS_OF_A_BUILT_IN if one.engine else 1 - one.running)
        for one in programs.order_by("pk")
    ]


def start_game(study: OpenStudy) -> Game:
    contest = study.contest
    with changing(contest, LOBBY, "started a game", during=Stage.PLAYING) as details:
        if not (plan := plan_game(study)):
            raise NobodyToPair
        judge, partners, details["game"] = plan
        players = contest.participants.in_bulk([judge, *partners])
        round_ = contest.rounds.create(number=details["game"])
        seat_at_tables([(round_, players[judge], [players[pk] for pk in partners])])
        game = study.games.create(round=round_)
        for member in study.members.filter(participant__in=players):
            member.game = game
            member.games_begun += 1
            member.games_as_judge += member.participant_id == judge
            move(member, "chat")
        start_clock(round_)
    return game


def walk_out(member: Member, what_they_did: str) -> None:
    """Marks the game that they are in the middle of, if any. The contest's row is held."""
    game = member.game
    if member.step != "chat" or not game or not game.round.ends_at:
        return
    if game.round.ends_at > timezone.now():
        if member.is_judging:
            cut_short(game, f"The judge {what_they_did}.")
        else:
            Game.objects.filter(pk=game.pk, fault="").update(fault=f"A witness {what_they_did}.")


def cut_short(game: Game, fault: str) -> None:
    """The contest's row is held."""
    Game.objects.filter(pk=game.pk, fault="").update(fault=fault)
    Game.objects.filter(pk=game.pk).update(is_cut_short=True)
    stop_clock(game.study.contest.rounds.filter(pk=game.round_id))


def end_for_silence(study: OpenStudy, round_id: int, participant_id: int) -> None:
    with changing(study.contest, LOBBY, "ended a game for silence") as details:
        game = study.games.get(round=round_id)
        if game.is_cut_short or game.round.closed_at:
            raise UserError(f"{game} is over already.")
        silent = study.contest.participants.get(pk=participant_id)
        details.update(game=game.round.number, name=silent.name)
        who = "A program" if silent.role == Role.PROGRAM else "A witness"
        cut_short(game, f"{'The judge' if game.pairing.judge == silent else who} fell silent.")
        for member in game.players.filter(participant=silent, step="chat"):
            bring_to_an_end(member, Ending.IDLE)


def wrap_up(game: Game) -> None:
    """Moves the players of a closed game on, and settles it unless a verdict is still to come."""
    with changing(game.study.contest, LOBBY, "wrapped up a game") as details:
        game.refresh_from_db()
        if game.is_settled or not game.round.closed_at:
            raise UserError(f"{game} has nothing to wrap up.")
        pairing = game.pairing
        if pairing.void_reason:
            game.is_cut_short = True
            game.save(update_fields=["is_cut_short"])
        wants_verdict = not (game.is_cut_short or pairing.verdicts.exists())
        is_awaited = False
        for member in game.players.filter(step__in=["chat", "verdict"]):
            if member.participant_id == pairing.judge_id and wants_verdict:
                is_awaited = True
                if member.step == "chat":
                    move(member, "verdict")
            else:
                move_on(member)
        details["game"] = game.round.number
        if is_awaited:
            details["state"] = "awaiting its verdict"
        else:
            details["state"] = _settle(game, pairing) or "it counts"


def _settle(game: Game, pairing: Pairing) -> str:
    """Returns why it does not count, if it does not."""
    game.is_settled = True
    game.save(update_fields=["is_settled"])
    if pairing.judge.erased or pairing.conversations.filter(partner__erased=True).exists():
        with changing(game.study.contest, LOBBY, "erased a game", game=game.round.number):
            erase_pairing(pairing)
        return game.pairing.void_reason
    pairing.void_reason = (
        pairing.void_reason
        or game.fault
        or ("" if pairing.verdicts.exists() else NO_VERDICT)
        or ("" if _everyone_spoke(pairing, game.study.contest.whole_messages) else TOO_SHORT)
    )
    pairing.save(update_fields=["void_reason"])
    return pairing.void_reason


def _everyone_spoke(pairing: Pairing, whole_messages: bool) -> bool:
    conversations = list(pairing.conversations.values_list("pk", flat=True))
    streams = log.read(conversations)
    shown = (
        lines_seen([], Release(0, whole_messages).keys_of_all(streams[pk, author]), whole_messages)
        for pk in conversations
        for author in Author
    )
    return all(any(line.text.strip() for line in lines) for lines in shown)
