import json
import os
import shutil
import sys
from argparse import ArgumentParser
from functools import partial

from benchmarks.relay.search import Search, capacities
from benchmarks.scratch import scratch_install

RATIOS = {
    "channels_baseline": ("parlour", "channels_baseline"),
    "python_socketio": ("parlour", "python_socketio"),
    "python_socketio_best": ("parlour_uvicorn", "python_socketio"),
    "python_socketio_tuned": ("parlour_uvicorn", "python_socketio_tuned"),
    "node_socketio": ("parlour_uvicorn", "node_socketio"),
}
NAMES = list(dict.fromkeys(name for pair in RATIOS.values() for name in pair))


def main() -> None:
    parser = ArgumentParser(description="Conversations held by Parlour and by its three peers.")
    parser.add_argument("--seconds", type=float, default=5, help="the length of each trial")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--only",
        nargs="+",
        choices=NAMES,
        default=[name for name in NAMES if not name.endswith("_tuned")],
        help="the systems to measure: unless told, all but python_socketio_tuned",
    )
    choice.add_argument(
        "--cluster",
        nargs=2,
        metavar=("DATABASE_URL", "REDIS_URL"),
        help="in place of the peers, measure one server and two on an empty PostgreSQL database",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()

    database_url, redis_url = options.cluster or ("", "")
    with scratch_install(database_url) as home:
        from benchmarks.relay.systems import SYSTEMS, TWO_SERVERS, install_node_peer, trial
        from contest.serving.startup import allow_many_sockets

        allow_many_sockets()
        systems = {name: SYSTEMS[name] for name in options.only}
        if redis_url:
            os.environ["REDIS_URL"] = redis_url
            systems = {"one_server": SYSTEMS["parlour"], "two_servers": TWO_SERVERS}
        if "node_socketio" in systems:
            if npm := shutil.which("npm"):
                install_node_peer(npm, home)
            else:
                print("npm is not installed, so node_socketio is left out.", file=sys.stderr)
                del systems["node_socketio"]
        held = capacities(
            [
                Search(name, partial(trial, system, options.seconds), system.first_guess)
                for name, system in systems.items()
            ]
        )

    counts = {name: result["conversations"] for name, result in held.items()}
    ratios = {
        name: round(counts[ours] / counts[peer], 2) if counts[peer] else None
        for name, (ours, peer) in RATIOS.items()
        if ours in counts and peer in counts
    }
    if options.json:
        print(json.dumps({"held": held, "ratios": ratios}))
    else:
        for name, count in counts.items():
            print(f"{name:<22}{count:>6} conversations")
        for name, ratio in ratios.items():
            print(f"{' / '.join(RATIOS[name]):<42}{ratio}x")


if __name__ == "__main__":
    main()
