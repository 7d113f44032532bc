"""How long the results take to open over 10,000 games, which is past benchmarks.product's sizes."""

import json
from argparse import ArgumentParser
from random import Random
from typing import Any

from benchmarks.scratch import scratch_install


def measure(games: int) -> dict[str, dict[str, Any]]:
    from django.contrib.auth.models import User

    from benchmarks.product.contests import open_study, played_contest
    from benchmarks.product.pages import time_pages
    from benchmarks.product.visits import Visit

    owner, random = User.objects.create(username="benchmark"), Random(0)
    contests = {
        "Loebner": played_contest(owner, round(games**0.5), 0, random),
        "open study": open_study(owner, games, 0, random).contest,
    }
    visits = []
    for kind, contest in contests.items():
        ours = {"contest_id": contest.pk}
        visits += [
            Visit("results", kind, ours),
            Visit("results-chart", kind, ours | {"key": "rates"}),
            Visit("reasons", kind, ours),
            Visit("results-file", f"xlsx, {kind}", ours | {"extension": "xlsx"}),
            Visit("results-file", f"json, {kind}", ours | {"extension": "json"}),
            Visit("across", kind, query={"contest": contest.pk}),
        ]
    return time_pages(owner, visits)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()
    with scratch_install():
        from analysis.tables import Table

        timings = measure(options.games)
    figures = ["queries", "first_cpu_ms", "cpu_ms", "wall_ms"]
    rows = [[name, *(timing[key] for key in figures)] for name, timing in timings.items()]
    print(json.dumps(timings) if options.json else Table("", ["", *figures], rows).as_text())


if __name__ == "__main__":
    main()
