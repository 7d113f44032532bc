"""The servers that are measured, and one trial of each."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.relay import ours, peers
from benchmarks.relay.load import LATE_MS, End, type_for
from contest.serving.address import claim_address
from contest.serving.children import PARLOUR

NODE_SOCKETIO = "socket.io@4.8"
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
    "parlour_uvicorn": System(
        [*SERVE, "--server", "uvicorn"], ours.connect, 1200, ours.count_saved
    ),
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
    "python_socketio_tuned": System(
        [*UVICORN, "--factory", "benchmarks.relay.socketio_server:tuned_application"],
        partial(peers.connect, peers.SocketIoEnd),
        400,
    ),
    "node_socketio": System(
        ["node", str(Path(__file__).with_name("node_server.js"))],
        partial(peers.connect, peers.SocketIoEnd),
        1200,
    ),
}


# Each conversation has one end on each.
TWO_SERVERS = replace(SYSTEMS["parlour"], processes=2)


def install_node_peer(npm: str, folder: Path) -> None:
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run([npm, "install", "--prefix", folder, *flags, NODE_SOCKETIO], check=True)
    os.environ["NODE_PATH"] = str(folder / "node_modules")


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


def trial(system: System, seconds: float, conversations: int) -> dict[str, Any]:
    """On a fresh server, so that one overload cannot spoil the next trial."""
    with ExitStack() as servers:
        port, *others = (
            servers.enter_context(serving(system.command)).port for _ in range(system.processes)
        )
        pairs = system.connect(port, conversations, *others)
        try:
            timing = type_for(seconds, pairs, may_give_up=True)
        except ConnectionError as error:
            return {"conversations": conversations, "held": False, "error": str(error)}
        finally:
            for end in (end for pair in pairs for end in pair):
                end.wire.socket.close()
    unsaved = timing.sent - system.count_saved() if system.count_saved else 0
    held = timing.p99_ms < LATE_MS and not timing.lost and not unsaved
    return {"conversations": conversations, "held": held} | asdict(timing)
