"""Real `parlour` processes on the test's own database."""

import json
import os
import subprocess

import pytest

from contest.serving.children import PARLOUR, SUPERVISED, stop
from tests.browsers import VENUE_HOST


def parlour(*arguments, home=None, **options):
    """Runs a command to its end, as a user would."""
    environment = os.environ | ({"PARLOUR_HOME": str(home)} if home else {})
    return subprocess.run(
        [*PARLOUR, *map(str, arguments)], env=environment, capture_output=True, text=True, **options
    )


class Server:
    def __init__(self, *arguments, **environment):
        self._arguments = arguments
        self._environment = {SUPERVISED: "1", "PARLOUR_HOSTS": VENUE_HOST} | environment
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [*PARLOUR, *self._arguments, "--port", str(self.port), "--json"],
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


@pytest.fixture
def start_server(transactional_db):
    servers = []

    def start(*arguments, **environment):
        servers.append(Server(*arguments, **environment))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server):
    """With no worker and no bot host. The `run_jobs` fixture can stand in for the worker."""
    return start_server("serve", "--no-worker", "--no-bots")
