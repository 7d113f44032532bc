"""Throw-away PostgreSQL and Redis servers."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from django.conf import settings

from tests.ports import free_port, is_listening

CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1"
    " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    " -keyout privkey.pem -out fullchain.pem"
)


def not_installed(program):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def wait_until(condition, seconds=30):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Postgres:
    def __init__(self, port):
        # Debian keeps the server's programs off the PATH.
        path = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
        initdb = shutil.which("initdb", path=os.pathsep.join(path)) or not_installed("PostgreSQL")
        self._programs = Path(initdb).resolve().parent
        self._port = port
        self._folder = tempfile.mkdtemp(prefix="parlour-postgres-")
        # It refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=parlour", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "-l", f"{self._folder}/log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self, name):
        """Returns its URL."""
        address = ["-h", "127.0.0.1", "-p", str(self._port), "-U", "parlour"]
        subprocess.run([self._programs / "createdb", *address, name], check=True)
        return f"postgres://parlour@127.0.0.1:{self._port}/{name}"

    def discard(self):
        self.crash()
        shutil.rmtree(self._folder)


class Redis:
    def __init__(self, *options):
        self._options = options
        self._program = shutil.which("redis-server") or not_installed("Redis")
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", "", *self._options]
        self._process = subprocess.Popen([self._program, *options], stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self._port))

    def crash(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture(scope="session")
def postgres():
    server = Postgres(settings.DATABASES["default"].get("PORT") or free_port())
    yield server
    server.discard()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.crash()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each test process has a database of its own, so pytest-django's renaming is not wanted."""
    if settings.ON_POSTGRES:
        request.getfixturevalue("postgres")
