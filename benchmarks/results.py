"""How long the results take to open over many games, from a real server. See docs/results.md."""

import json
import time
from argparse import ArgumentParser
from random import Random
from statistics import median
from typing import TYPE_CHECKING, Any
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.scratch import scratch_install

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from contest.models import Contest

REPEATS = 5
SHAPES = ("three-party", "no-assumptions", "loebner", "loebner-1991")


def invent_contest(organiser: "User", format_key: str, games: int, seed: int = 0) -> "Contest":
    """A revealed contest of simulated people, with verdicts and ballots but nothing typed.

    With ballots it is square, each judge meeting everyone. Without, it is like an open study: five
    programs, and four games for each judge, of which one in thirty is void.
    """
    from contest.contests import create_contest
    from contest.models import Participant, Role, Stage
    from judging.models import Ballot, Conversation, Pairing, Round, Side, Verdict

    random = Random(seed)
    contest = create_contest(
        organiser, name=f"{games} games", format_key=format_key, stage=Stage.REVEALED
    )
    format_ = contest.format

    def cast(role: Role, count: int) -> list[Participant]:
        return Participant.objects.bulk_create(
            Participant(
                contest=contest, role=role, name=f"{role} {n + 1}", simulated=role != "program"
            )
            for n in range(count)
        )

    if format_.ballot:
        judges = cast(Role.JUDGE, size := round(games**0.5))
        programs = cast(Role.PROGRAM, size * format_.panes // 2)
        humans = cast(Role.CONFEDERATE, size if format_.panes == 2 else size - len(programs))
        seats = (
            [*zip(programs, humans, strict=True)]
            if format_.panes == 2
            else [*zip(programs + humans)]
        )
        tables = [(judge, list(players)) for judge in judges for players in seats]
    else:
        judges, programs = cast(Role.JUDGE, games // 4), cast(Role.PROGRAM, 5)
        tables = [(judge, [random.choice(programs), random.choice(judges)]) for judge in judges * 4]

    rounds = Round.objects.bulk_create(
        Round(contest=contest, number=n + 1) for n in range(len(tables))
    )
    pairings = Pairing.objects.bulk_create(
        Pairing(
            round=round_,
            judge=judge,
            void_reason="Abandoned" * (not format_.ballot and n % 30 == 0),
        )
        for n, (round_, (judge, _)) in enumerate(zip(rounds, tables, strict=True))
    )
    conversations, verdicts = [], []
    impressions: dict[Participant, dict[str, float]] = {judge: {} for judge in judges}
    merit = {program: -1.5 * n / len(programs) for n, program in enumerate(programs)}
    for pairing, (judge, players) in zip(pairings, tables, strict=True):
        seemed = {}
        for side, player in zip(Side, random.sample(players, len(players)), strict=False):
            conversations.append(pane := Conversation(pairing=pairing, partner=player, side=side))
            seemed[side] = impressions[judge][pane.key] = random.gauss(merit.get(player, 0.3))
        bar = max(seemed.values()) if format_.question == "which" else 0
        verdict = Verdict(pairing=pairing, version=1, confidence=random.randrange(50, 101, 10))
        verdict.human_sides = [side for side in seemed if seemed[side] >= bar]
        verdict.reason = "A simulated reason."
        verdicts.append(verdict)
    Conversation.objects.bulk_create(conversations)
    Verdict.objects.bulk_create(verdicts if format_.question else [])
    Ballot.objects.bulk_create(
        Ballot(
            judge=judge,
            version=1,
            order=sorted(seemed, key=seemed.__getitem__, reverse=True),
            humans=None if format_.question else sum(value > 0 for value in seemed.values()),
        )
        for judge, seemed in impressions.items()
        if format_.ballot
    )
    return contest


def measure(format_key: str, games: int) -> dict[str, Any]:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.db.models import F
    from django.test import Client

    from judging.rehearsal.server import ThrowawayServer

    organiser = User.objects.create(username=f"{format_key}-{games}")
    contest = invent_contest(organiser, format_key, games)
    page = f"/contests/{contest.pk}/results"
    client = Client(headers={"host": "localhost"})
    client.force_login(organiser, backend="django.contrib.auth.backends.ModelBackend")
    queries: list[str] = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        client.get(f"{page}/")

    server, opener = ThrowawayServer(), build_opener(ProxyHandler({}))
    headers = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}

    def milliseconds(path: str) -> int:
        began = time.perf_counter()
        with opener.open(Request(server.url + path, headers=headers)) as response:
            response.read()
        return round((time.perf_counter() - began) * 1000)

    def after_a_change() -> int:
        organiser.contests.update(revision=F("revision") + 1)
        return milliseconds(f"{page}/")

    try:
        return {
            "format": format_key,
            "games": games,
            "queries": len(queries),
            "first_ms": milliseconds(f"{page}/"),
            "changed_ms": median(after_a_change() for _ in range(REPEATS)),
            "again_ms": median(milliseconds(f"{page}/") for _ in range(REPEATS)),
            "first_chart_ms": milliseconds(f"{page}/charts/rates.svg"),
            "reasons_ms": milliseconds(f"{page}/reasons/"),
            "xlsx_ms": milliseconds(f"{page}.xlsx"),
            "json_ms": milliseconds(f"{page}.json"),
            "across_ms": milliseconds(f"/strengths/?contest={contest.pk}"),
        }
    finally:
        server.stop()


def main() -> None:
    parser = ArgumentParser(description="Time the results pages of invented contests.")
    parser.add_argument("--games", type=int, nargs="+", default=[16, 10_000])
    parser.add_argument("--formats", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()

    with scratch_install():
        runs = [measure(key, games) for key in options.formats for games in options.games]

    from analysis.tables import Table

    table = Table("Results pages", list(runs[0]), [list(run.values()) for run in runs])
    print(json.dumps({"runs": runs}) if options.json else table.as_text())


if __name__ == "__main__":
    main()
