"""One Bradley-Terry scale over several contests."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp
from typing import NamedTuple

from analysis.rankings.charts import MOST_DOTS, Chart, Dot
from analysis.rankings.play import Game, Play, play_of, preference
from analysis.rankings.sentences import counted, listed
from analysis.tables import Cell, Column, Table
from bots.errors import UserError
from contest.models import Contest

MOST_PROGRAMS = 300


class Player(NamedTuple):
    """People come and go between contests, so they play as one. Programs are known by name."""

    name: str
    is_human: bool = False


HUMANS = Player("Humans", is_human=True)
SIMULATED_HUMANS = Player("Humans (simulated)", is_human=True)
Wins = Counter[tuple[Player, Player]]


@dataclass(frozen=True)
class Comparison:
    """The table and chart are None where there is not enough data."""

    notes: list[str]
    table: Table | None = None
    chart: Chart | None = None
    simulated_people: int = 0


def compare(contests: Sequence[Contest]) -> Comparison:
    return _remembered(tuple((one, one.revision, one.created_at) for one in contests))


@lru_cache(maxsize=8)
def _remembered(versions: tuple[tuple[Contest, int, object], ...]) -> Comparison:
    by_judge: defaultdict[str, Wins] = defaultdict(Counter)
    programs: dict[str, Player] = {}
    simulated: Counter[str] = Counter()
    for contest, *_ in versions:
        play, games = play_of(contest)
        player_of = dict.fromkeys(play.names, HUMANS) | dict.fromkeys(
            play.simulated, SIMULATED_HUMANS
        )
        for program in play.programs:
            name = str(program)
            player_of[program.pk] = programs.setdefault(name.casefold(), Player(name))
        for judge, winner, loser, count in _preferences(play, games, player_of):
            if winner != loser:
                by_judge[play.names[judge].casefold()][winner, loser] += count
        if play.simulated:
            simulated[contest.name] += len(play.simulated)
    if len(programs) > MOST_PROGRAMS:
        raise UserError(f"These contests have over {MOST_PROGRAMS} programs. Choose fewer.")
    quoted = [f"“{name}”" for name in simulated]
    notes = [f"Simulated people took part in {listed(quoted)}."] if quoted else []
    return _fitted(list(by_judge.values()), list(programs.values()), notes, simulated.total())


def _preferences(
    play: Play, games: list[Game], player_of: dict[int, Player]
) -> Iterator[tuple[int, Player, Player, int]]:
    """A judge's ballot, pair by pair. Without one, each verdict that set one pane above another."""
    for judge, order in play.ballots.items():
        above: Counter[Player] = Counter()
        for player in map(player_of.__getitem__, order):
            yield from ((judge, winner, player, count) for winner, count in above.items())
            above[player] += 1
    for game in games:
        if game.judge not in play.ballots and (choice := preference(game.seats)):
            yield game.judge, player_of[choice[0].player], player_of[choice[1].player], 1


def _fitted(
    judges: list[Wins], programs: list[Player], notes: list[str], simulated_people: int
) -> Comparison:
    import numpy as np

    from analysis.rankings.maths import bradley_terry

    def matrix(wins: Wins, index: dict[Player, int]) -> bradley_terry.Floats:
        cells = np.zeros((len(index), len(index)))
        for (winner, loser), count in wins.items():
            if winner in index and loser in index:
                cells[index[winner], index[loser]] = count
        return cells

    total: Wins = Counter()
    for wins in judges:
        total.update(wins)
    if not total:
        return Comparison([*notes, "Not enough data: no judge has set one player above another."])
    everyone = list(dict.fromkeys([*programs, *(player for pair in total for player in pair)]))
    whole = matrix(total, {player: at for at, player in enumerate(everyone)})
    group = {everyone[at]: n for n, at in enumerate(bradley_terry.comparable(whole))}
    notes += _why_left_out([player for player in everyone if player not in group], total)
    table = matrix(total, group)
    if not group or (estimate := bradley_terry.strengths(table)) is None:
        cause = "Not enough data: strengths are finite only among players who both win and lose."
        return Comparison([cause, *notes])

    involved = [wins for wins in judges if any(a in group and b in group for a, b in wins)]
    ends = bradley_terry.intervals((matrix(wins, group) for wins in involved), estimate)
    basis = f"{counted(int(table.sum()), 'comparison')} by {counted(len(involved), 'judge')}"
    notes.append(f"The scale rests on {basis}.")
    if not ends:
        notes.append(
            f"Not enough data for intervals: they need {bradley_terry.FEWEST_JUDGES} judges, at"
            f" most {bradley_terry.MOST_PLAYERS_RESAMPLED} players, and no player whose wins or"
            " losses all come from a few judges."
        )
    rows: list[list[Cell]] = []
    dots = []
    human = group.get(HUMANS, group.get(SIMULATED_HUMANS))
    for player, at in sorted(group.items(), key=lambda item: -estimate[item[1]]):
        strength, interval = float(estimate[at]), ends[at] if ends else None
        chance = (
            None if human is None or player.is_human else 1 / (1 + exp(estimate[human] - strength))
        )
        record = [int(table[at].sum()), int(table[:, at].sum())]
        rows.append([player.name, strength, *(interval or (None, None)), *record, chance])
        dots.append(Dot(player.name, strength, interval, player.is_human))
    columns: list[Column | str] = ["Player", "Strength", "95% from", "95% to", "Won", "Lost"]
    columns.append(Column("Chance against a human", 0, "percent"))
    return Comparison(
        notes,
        Table("Bradley-Terry strengths", columns, rows, " ".join(notes)),
        Chart("Strength (log odds; the mean is 0)", tuple(dots[:MOST_DOTS]), simulated_people > 0),
        simulated_people,
    )


def _why_left_out(players: list[Player], total: Wins) -> list[str]:
    winners, losers = {winner for winner, _ in total}, {loser for _, loser in total}
    causes = {
        (False, False): "never compared with another player",
        (True, False): "never lost",
        (False, True): "never won",
        (True, True): "no chain of both wins and losses to the rest",
    }
    named = defaultdict(list)
    for player in players:
        named[causes[player in winners, player in losers]].append(player.name)
    return [f"Not enough data for {listed(names)}: {cause}." for cause, names in named.items()]
