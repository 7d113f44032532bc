"""The servers that are measured, and the search for what each holds."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from benchmarks.relay import ours, peers
from benchmarks.relay.load import End, type_for
from contest.serving.address import claim_address
from contest.serving.children import PARLOUR

HELD_P99_MS = 50
PRECISION = 1.07
SERVE = [*PARLOUR, "serve", "--no-worker", "--no-bots"]
UVICORN = [sys.executable, "-m", "uvicorn", "--log-level", "critical"]
DAPHNE = [sys.executable, "-m", "daphne", "--verbosity", "0"]


@dataclass
class System:
    command: list[str]
    connect: Callable[..., list[tuple[End, End]]]
    first_guess: int
    count_saved: Callable[[], int] | None = None
    processes: int = 1


SYSTEMS = {
    "parlour": System(SERVE, ours.connect, 400, ours.count_saved),
    "parlour_uvicorn": System([*SERVE, "--server", "uvicorn"], ours.connect, 600, ours.count_saved),
    "channels_baseline": System(
        [*DAPHNE, "benchmarks.relay.channels_server:application"],
        partial(peers.connect, peers.ChannelsEnd),
        40,
    ),
    "python_socketio": System(
        [*UVICORN, "benchmarks.relay.socketio_server:application"],
        partial(peers.connect, peers.SocketIoEnd),
        400,
    ),
}


# Each conversation has one end on each.
TWO_SERVERS = replace(SYSTEMS["parlour"], processes=2)


class Served(NamedTuple):
    port: int
    pid: int


@contextmanager
def serving(command: list[str]) -> Iterator[Served]:
    port = claim_address("127.0.0.1", 0).port
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            else:
                sys.exit("A server did not start. Install the peers: pip install -e '.[bench]'")
            yield Served(port, server.pid)
        finally:
            server.kill()


def trial(system: System, conversations: int, seconds: float) -> dict[str, Any]:
    """On a fresh server, so that one overload cannot spoil the next trial."""
    with ExitStack() as servers:
        port, *others = (
            servers.enter_context(serving(system.command)).port for _ in range(system.processes)
        )
        pairs = system.connect(port, conversations, *others)
        try:
            timing = type_for(seconds, pairs)
        except ConnectionError as error:
            return {"conversations": conversations, "held": False, "error": str(error)}
        finally:
            for end in (end for pair in pairs for end in pair):
                end.wire.socket.close()
    unsaved = timing.sent - system.count_saved() if system.count_saved else 0
    held = timing.p99_ms < HELD_P99_MS and not timing.lost and not unsaved
    return {"conversations": conversations, "held": held} | asdict(timing)


def capacity(name: str, system: System, seconds: float) -> dict[str, Any]:
    """The largest load that was held. A load that fails gets one more try, for every system."""
    best: dict[str, Any] = {"conversations": 0}
    too_many = 0
    load = system.first_guess
    while load not in (best["conversations"], too_many):
        for _ in range(2):
            result = trial(system, load, seconds)
            print(name, result, file=sys.stderr, flush=True)
            if result["held"]:
                best = result
                break
        else:
            too_many = load
        if too_many and too_many <= best["conversations"] * PRECISION:
            break
        load = (best["conversations"] + too_many) // 2 if too_many else load * 3 // 2
    return best
