import os
import resource
import signal
import socket
import stat
import subprocess
import sys
from itertools import product
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from django.core.management import call_command

from contest.serving.running import RunningServer, record_server
from contest.serving.server import WEB_SERVERS
from tests.servers import BARE, Server, parlour
from tests.services import wait_until

needs_proc = pytest.mark.skipif(not Path("/proc/self").exists(), reason="it reads /proc")


def living_processes():
    """Maps each id to its parent's."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            parents[int(path.parent.name)] = int(parent)
    return parents


def children_of(server):
    return {pid for pid, parent in living_processes().items() if parent == server.process.pid}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("new") / "home"


@pytest.fixture
def serve(home):
    servers = []

    def start(*arguments):
        servers.append(Server(*arguments, PARLOUR_HOME=str(home), DATABASE_URL=""))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.mark.once
def test_a_first_start_needs_no_settings_and_prints_an_invitation(serve, home):
    server = serve(*BARE)
    fetch = build_opener(ProxyHandler({})).open
    assert fetch(f"{server.url}/healthz").read() == b"ok\n"
    assert b"Create the account" in fetch(server.invitation).read()
    assert b"Create the account" in fetch(parlour("invite", home=home).stdout.strip()).read()
    assert stat.S_IMODE((home / "secret").stat().st_mode) == 0o600

    second = parlour("serve", "--port", 0, home=home)
    assert second.returncode == 1
    assert second.stderr.count("\n") == 1
    assert "another Parlour is serving this folder" in second.stderr


@needs_proc
@pytest.mark.parametrize(
    ("web_server", "how"),
    [*product(WEB_SERVERS, [signal.SIGINT, signal.SIGTERM]), ("daphne", signal.SIGKILL)],
)
def test_no_child_outlives_the_server(serve, web_server, how):
    server = serve("serve", "--server", web_server)
    children = children_of(server)
    assert len(children) == 2
    if (web_server, how) == ("daphne", signal.SIGTERM):
        # One that has died and been started again is stopped too.
        os.kill(min(children), signal.SIGKILL)
        children |= wait_until(lambda: children_of(server) - children)
    server.process.send_signal(how)
    assert server.process.wait(20) == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not children & living_processes().keys())


def test_a_port_in_use_is_one_line(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = parlour("serve", "--port", taken.getsockname()[1], home=home)
    assert result.returncode == 1
    assert result.stderr.startswith("parlour: cannot listen on 127.0.0.1:")
    assert result.stderr.count("\n") == 1


def test_a_users_own_analysis_py_does_not_get_in_the_way(tmp_path):
    (tmp_path / "analysis.py").write_text("raise SystemExit('the wrong analysis')")
    assert "rehearse" in parlour("--help", cwd=tmp_path).stdout


@needs_proc
@pytest.mark.once
def test_a_server_raises_a_macs_limit_on_open_files(serve):
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        server = serve(*BARE)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)[0] == min(10_240, before[1])


def test_an_invitation_leads_to_the_server_that_is_running(db, settings, tmp_path, capsys):
    def invitation():
        call_command("invite")
        return capsys.readouterr()

    settings.DATA_HOME = tmp_path
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        record_server(RunningServer(url, ""))
        assert invitation().out.startswith(f"{url}/")
        record_server(RunningServer(url, "https://example.org"))
        assert invitation().out.startswith("https://example.org/")
    stopped = invitation()
    assert stopped.out.startswith("http://127.0.0.1:8000/")
    assert "No `parlour serve` is running" in stopped.err


def test_a_start_waits_for_no_heavy_library():
    code = "import sys, contest.site.asgi; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "analysis.rankings.views.pages" in modules
    assert not {"celery", "matplotlib", "numba", "scipy", "tantivy"} & modules
