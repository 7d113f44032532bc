"""The tables of what a result leaves out."""

from collections import Counter
from dataclasses import replace

from analysis.rankings.naming import Naming
from analysis.rankings.results import ContestResult
from analysis.rankings.voided import voided_by_program
from analysis.tables import Cell, Column, Table
from contest.wording import listed


def by_program(result: ContestResult) -> Table:
    def bounds(games: str) -> list[Column]:
        low = Column(f"Lowest with {games}", 0, "percent")
        return [low, replace(low, title=f"Highest with {games}", closes=f"Rate if {games} counted")]

    programs = voided_by_program(result)
    rows: list[list[Cell]] = [
        [
            *(str(it.of.program), it.of.rate.total, it.games, it.abandoned, it.of.rate.value),
            *((it.abandoned and it.bounds_if_abandoned_counted) or (None, None)),
            *(it.bounds or (None, None)),
        ]
        for it in (programs if any(it.games for it in programs) else [])
    ]
    columns: list[Column | str] = ["Program", "Counted", "Voided"]
    columns += [
        Column("Abandoned by a hidden human", hides_zeros=True),
        Column("Rate", 0, "percent"),
    ]
    note = (
        "Each range runs from the program losing all the games that were left out to winning"
        " them all."
    )
    columns += [*bounds("the abandoned"), *bounds("all voided")]
    return Table("Left out, by program", columns, rows, note)


def incomplete_ballots(result: ContestResult, naming: Naming) -> Table:
    rows = [
        [naming.names[judge], listed([naming.names[player] for player in lacking])]
        for judge, lacking in result.ranking.incomplete.items()
    ]
    note = (
        "A shorter ballot gives everyone on it a lower rank, so the rule leaves it out. For the"
        " figures “with incomplete”, its ranks are stretched to the full scale."
    )
    return Table("Incomplete ballots", ["Judge", "Does not rank"], rows, note)


def void_reasons(result: ContestResult, naming: Naming) -> Table:
    reasons = Counter(naming.text(void.reason) for void in result.play.voids)
    things = f"{result.play.pairing_noun}s"
    return Table(f"Why {things} were voided", ["Reason", things.title()], reasons.most_common())


def voids(result: ContestResult, naming: Naming) -> Table:
    names = naming.names
    rows: list[list[Cell]] = [
        [v.round, names[v.judge], listed([names[pk] for pk in v.players]), naming.text(v.reason)]
        for v in result.play.voids
    ]
    columns = ["Game" if result.study else "Round", "Judge", "Players", "Reason"]
    return Table(f"Voided {result.play.pairing_noun}s", columns, rows)
