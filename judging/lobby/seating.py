"""Starting games: who is waiting, which programs can play, and the tables that they make."""

from collections import Counter, defaultdict
from collections.abc import Collection
from random import Random

from django.db.models import Count, Max, Q

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import holding
from contest.entries.records import tokens_spent
from contest.models import AuditEvent, Participant, Role, Stage, Status
from judging.lobby.conditions import weights_in
from judging.lobby.matching import Match, Program, WaitingPerson, next_match
from judging.lobby.progress import move
from judging.models import Conversation, Game, OpenStudy, Round
from judging.rounds.pacing import start_clocks
from judging.rounds.seating import seat_at_tables

# A built-in bot holds any number of conversations, so it always has room for both panes.
SEATS_OF_A_BUILT_IN = 2
# In one transaction, which on SQLite holds up everyone's keys.
GAMES_AT_ONCE = 10


def start_games(study: OpenStudy, condition: str) -> bool:
    """Returns whether more might follow."""
    contest = study.contest
    with holding(contest, during=Stage.PLAYING):
        first = _next_number(study)
        matches, is_full = plan_games(study, condition, first)
        if not matches:
            raise UserError("There is nobody to pair.")
        rules = study.rules_for(condition)
        rounds = Round.objects.bulk_create(
            Round(contest=contest, number=first + n, rules=rules) for n in range(len(matches))
        )
        games = Game.objects.bulk_create(
            Game(study=study, round=round_, condition=condition) for round_ in rounds
        )
        _seat_players(study, dict(zip(games, matches, strict=True)))
        start_clocks(rounds)
        AuditEvent.objects.bulk_create(
            AuditEvent(
                contest=contest, action=Action.STARTED_GAME.code, details={"round": one.number}
            )
            for one in rounds
        )
    return is_full


def _seat_players(study: OpenStudy, matches: dict[Game, Match]) -> None:
    games = {pk: game for game, one in matches.items() for pk in (one.judge, *one.partners)}
    players = Participant.everyone.in_bulk(games)
    seat_at_tables(
        [
            (game.round, players[one.judge], [players[pk] for pk in one.partners])
            for game, one in matches.items()
        ]
    )
    for member in study.members.filter(participant__in=games):
        member.game = game = games[member.participant_id]
        member.games_begun += 1
        member.games_as_judge += member.participant_id == matches[game].judge
        move(member, "chat")


def plan_games(study: OpenStudy, condition: str, first_number: int = 0) -> tuple[list[Match], bool]:
    """The tables that could start now, and whether that is as many as may start together."""
    present = study.members.filter(participant__connected_until__gt=clock.now())
    waiting = present.filter(ending="", step="wait", condition=condition).order_by("since", "pk")
    rows = list(waiting.values_list("participant", "games_begun", "games_as_judge"))
    if len(rows) < 2:
        return [], False
    met = meetings_of([pk for pk, games, _ in rows if games])
    people = [WaitingPerson(pk, games, as_judge, met[pk]) for pk, games, as_judge in rows]
    programs, format_ = _programs(study, condition), study.rules_for(condition).format
    # A program that has a single seat may be wanted by another condition next.
    most = GAMES_AT_ONCE if all(one.free_seats == SEATS_OF_A_BUILT_IN for one in programs) else 1
    matches: list[Match] = []
    for number in range(first_number, first_number + most):
        match = next_match(people, programs, format_, Random(f"{study.contest.seed} {number}"))
        if not match:
            break
        matches.append(match)
        people = [one for one in people if one.id not in (match.judge, *match.partners)]
        programs = [p._replace(games=p.games + match.partners.count(p.id)) for p in programs]
    return matches, len(matches) == most


def meetings_of(participant_ids: Collection[int]) -> defaultdict[int, Counter[int]]:
    """For each of them, how often they have met each other player."""
    met: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for seats in (("pairing__judge", "partner"), ("partner", "pairing__judge")):
        theirs = Conversation.objects.filter(**{f"{seats[0]}__in": participant_ids})
        for own, other in theirs.values_list(*seats) if participant_ids else ():
            met[own][other] += 1
    return met


def why_unfit(program: Participant) -> str:
    """Blank unless it could only be silent, which would cost two people a game each time."""
    cap = program.settings.get("token_cap")
    if cap is not None and tokens_spent(program) >= cap:
        return f"{program} has reached its token cap, so it gets no games."
    if program.is_resting:
        return (
            f"{program} gets no games until it answers again. {program.fault_text}"
            " Parlour keeps trying it during play, and you can too under Set up and try."
        )
    return ""


def _next_number(study: OpenStudy) -> int:
    return int(study.contest.rounds.aggregate(last=Max("number", default=0))["last"]) + 1


def _programs(study: OpenStudy, condition: str) -> list[Program]:
    present = study.contest.participants.filter(
        role=Role.PROGRAM, status=Status.IN, connected_until__gt=clock.now()
    )
    weights = weights_in(
        study.design.condition(condition), (p for p in present if not why_unfit(p))
    )
    panes = Conversation.objects.filter(partner__in=weights, pairing__round__contest=study.contest)
    tallies = panes.values_list("partner").annotate(
        played=Count("pk", filter=Q(pairing__round__game__condition=condition)),
        running=Count("pk", filter=Q(pairing__round__closed_at=None)),
    )
    played = {pk: games for pk, games, _ in tallies}
    running = {pk: games for pk, _, games in tallies}
    return [
        Program(
            one.pk,
            weight,
            played.get(one.pk, 0),
            SEATS_OF_A_BUILT_IN if one.engine else 1 - running.get(one.pk, 0),
        )
        for one, weight in weights.items()
    ]
