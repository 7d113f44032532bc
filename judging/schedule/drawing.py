"""Who meets whom in each round."""

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.contests import move_to_stage
from contest.models import Contest, Role, Stage
from contest.schedule.seating import Cast
from judging.models import Round
from judging.rounds.seating import SeatedTable, save_tables, toss_for_sides


def draw_schedule(contest: Contest, actor: Actor) -> None:
    """It is worked out before the write begins, which holds up other contests' keys."""
    contest.refresh_from_db()
    drawn_from, tables = _players_and_format(contest), _plan(contest)
    with changing(contest, actor, Action.DREW_SCHEDULE, during=Stage.SETUP, seed=contest.seed):
        if _players_and_format(contest) != drawn_from:
            raise UserError("The people or the format changed meanwhile. Draw the schedule again.")
        rounds = Round.objects.bulk_create(
            Round(contest=contest, rules=contest.rules, number=index + 1)
            for index in range(tables[-1][0] + 1)
        )
        save_tables([(rounds[index].pk, table) for index, table in tables])
        move_to_stage(contest, Stage.PLAYING)


def _players_and_format(contest: Contest) -> object:
    return list(contest.participants.values_list("pk", "role")), contest.format


def _plan(contest: Contest) -> list[tuple[int, SeatedTable]]:
    """Each table with its round, counted from zero, in order."""
    everyone = list(contest.participants.all())
    cast = {role: [member for member in everyone if member.role == role] for role in Role}
    if missing := [f"a {role}" for role in Role if not cast[role]]:
        raise UserError(f"Add {' and '.join(missing)} first.")
    judges, programs, humans = cast[Role.JUDGE], cast[Role.PROGRAM], cast[Role.CONFEDERATE]
    multi_seat = all(program.engine for program in programs)
    numbers = Cast(len(judges), len(programs), len(humans), contest.seed, multi_seat)
    players = programs + humans
    return [
        (table.round, toss_for_sides(judges[table.judge], [players[n] for n in table.players]))
        for table in contest.format.seat(numbers)
    ]
