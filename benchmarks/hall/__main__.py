import json
import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_install


def main() -> None:
    parser = ArgumentParser(description="A hall of simulated people joins one study at once.")
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--over", type=float, default=30, help="the seconds in which they arrive")
    parser.add_argument("--seconds", type=int, default=30, help="the length of each of two games")
    parser.add_argument("--engine", default="eliza", help="the built-in bot that they meet")
    parser.add_argument("--only", choices=["games", "admission"])
    parser.add_argument("--server", help="as for `parlour serve`")
    parser.add_argument("--otree", type=Path, help="keep oTree's environment in this folder")
    parser.add_argument(
        "--cluster",
        nargs=2,
        metavar=("DATABASE_URL", "REDIS_URL"),
        help="play on two servers, with an empty PostgreSQL database",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()

    database_url, redis_url = options.cluster or ("", "")
    figures: dict[str, Any] = {"people": options.people, "ratios": {}}
    with scratch_install(database_url) as home:
        from benchmarks.hall import admission, otree_peer, ours
        from contest.serving.startup import allow_many_sockets

        allow_many_sockets()
        os.environ.update(REDIS_URL=redis_url, PARLOUR_PMI_MODEL="off")
        choice = ["--server", options.server] if options.server else []
        with ours.serving(2 if options.cluster else 1, choice) as servers:
            if options.only != "admission":
                study = ours.new_study(options.people, options.engine, options.seconds)
                figures |= ours.play_hall(study, servers, options.over)
            if options.only != "games" and not options.cluster:
                otree_peer.install(otree := options.otree or home / "otree-environment")
                figures |= admission.compare(servers[0], otree, home)
    if options.json:
        print(json.dumps(figures))
    else:
        print(*(f"{name:<22}{value}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
