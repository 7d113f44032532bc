"""Starting a game: who is waiting, which programs can play, and the table that they make."""

from collections import Counter, defaultdict
from collections.abc import Collection
from random import Random

from django.db.models import Count, Max, Q

from bots.errors import UserError
from contest import clock
from contest.audit.actions import Action
from contest.changes import changing
from contest.entries.records import tokens_spent
from contest.models import Participant, Role, Stage, Status
from judging.lobby.conditions import weights_in
from judging.lobby.matching import Match, Program, WaitingPerson, next_match
from judging.lobby.progress import move
from judging.models import Conversation, OpenStudy
from judging.rounds.pacing import start_clock
from judging.rounds.seating import seat_at_tables

# A built-in bot holds any number of conversations, so it always has room for both panes.
SEATS_OF_A_BUILT_IN = 2


def start_game(study: OpenStudy, condition: str) -> None:
    contest = study.contest
    with changing(contest, None, Action.STARTED_GAME, during=Stage.PLAYING) as event:
        number = _next_number(study)
        if not (table := plan_game(study, condition, number)):
            raise UserError("There is nobody to pair.")
        players = contest.participants.in_bulk([table.judge, *table.partners])
        round_ = contest.rounds.create(number=number, rules=study.rules_for(condition))
        event.details["round"] = round_.number
        seat_at_tables([(round_, players[table.judge], [players[pk] for pk in table.partners])])
        game = study.games.create(round=round_, condition=condition)
        for member in study.members.filter(participant__in=players):
            member.game = game
            member.games_begun += 1
            member.games_as_judge += member.participant_id == table.judge
            move(member, "chat")
        start_clock(round_)


def plan_game(study: OpenStudy, condition: str, number: int = 0) -> Match | None:
    """The table that could start now. The game's number decides who, but not whether."""
    present = study.members.filter(participant__connected_until__gt=clock.now())
    waiting = present.filter(ending="", step="wait", condition=condition).order_by("since", "pk")
    rows = list(waiting.values_list("participant", "games_begun", "games_as_judge"))
    if len(rows) < 2:
        return None
    met = meetings_of([pk for pk, games, _ in rows if games])
    people = [WaitingPerson(pk, games, as_judge, met[pk]) for pk, games, as_judge in rows]
    random = Random(f"{study.contest.seed} {number}")
    return next_match(
        people, _programs(study, condition), study.rules_for(condition).format, random
    )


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
