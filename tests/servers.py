"""Real `parlour` processes on the test's own database."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from django.db import OperationalError, connection

from contest.serving.children import PARLOUR, SUPERVISED, spawn, stop
from contest.serving.server import WEB_SERVERS
from tests.browsers import VENUE_HOST
from tests.sockets import Socket

BARE = ("serve", "--no-worker", "--no-bots")
on_each_web_server = pytest.mark.parametrize("web_server", WEB_SERVERS, scope="module")


def parlour(*arguments, home=None, **options):
    """Runs a command to its end, as a user would."""
    environment = os.environ | ({"PARLOUR_HOME": str(home), "DATABASE_URL": ""} if home else {})
    return subprocess.run(
        [*PARLOUR, *map(str, arguments)], env=environment, capture_output=True, text=True, **options
    )


class Server:
    def __init__(self, *arguments, **environment):
        self.arguments = arguments
        self._environment = {SUPERVISED: "1", "PARLOUR_HOSTS": VENUE_HOST} | environment
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [*PARLOUR, *self.arguments, "--port", str(self.port), "--json"],
            env=os.environ | self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        greeting = json.loads(self.process.stdout.readline())
        self.url, self.invitation = greeting["url"], greeting["invitation"]
        self.port = int(self.url.rpartition(":")[2])
        self.venue_url = f"http://{VENUE_HOST}:{self.port}"

    def kill(self):
        self.process.kill()
        stop(self.process)

    def stop(self):
        if self.process.returncode is None:
            stop(self.process)


@pytest.fixture(scope="module")
def shared_servers():
    """Holds at most one, which a module's tests share because starting it takes a second."""
    servers, empty_tables = [], connection.ops.execute_sql_flush

    def empty_beside_a_server(statements):
        # On PostgreSQL, emptying every table can deadlock with what the server is reading.
        for _ in range(3):
            with suppress(OperationalError):
                return empty_tables(statements)
        return empty_tables(statements)

    with patch.object(connection.ops, "execute_sql_flush", empty_beside_a_server):
        yield servers
    stop_all(servers)


def stop_all(servers):
    while servers:
        servers.pop().stop()


@pytest.fixture
def start_server(transactional_db, shared_servers):
    servers = []

    def start(*arguments, **environment):
        stop_all(shared_servers)
        servers.append(Server(*arguments, **environment))
        return servers[-1]

    yield start
    stop_all(servers)


@pytest.fixture(scope="module")
def web_server():
    """Unless the test is marked `on_each_web_server`."""
    return "daphne"


@pytest.fixture
def server(transactional_db, shared_servers, web_server):
    """With no worker and no bot host. The `run_jobs` fixture can stand in for the worker."""
    arguments = (*BARE, "--server", web_server)
    if not any(one.arguments == arguments and one.process.poll() is None for one in shared_servers):
        stop_all(shared_servers)
        shared_servers.append(Server(*arguments))
    return shared_servers[0]


@pytest.fixture
def hurry():
    """Shortens these waits, named in hurried.py, in the processes that the test starts after it."""
    usual = [*PARLOUR]

    def shorten(*waits):
        script = str(Path(__file__).with_name("hurried.py"))
        PARLOUR[:] = [sys.executable, "-P", script, ",".join(waits)]

    yield shorten
    PARLOUR[:] = usual


@pytest.fixture
def start_process():
    """For `parlour worker` and `parlour bots`."""
    processes = []

    def start(*arguments, **environment):
        processes.append(spawn(*arguments, environment=environment))
        return processes[-1]

    yield start
    for process in processes:
        stop(process)


@pytest.fixture
def open_socket():
    sockets = []

    def open_one(*arguments, **options):
        sockets.append(Socket(*arguments, **options))
        return sockets[-1]

    yield open_one
    for socket in sockets:
        socket.close()
