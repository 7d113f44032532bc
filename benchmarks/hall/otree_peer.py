"""oTree's production server, in an environment of its own, since its pins conflict with ours."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from yarl import URL

from benchmarks.hall.browser import Browser
from contest.serving.address import claim_address

REQUIREMENT = "otree>=6,<7"
SOCKET = re.compile(r'makeReconnectingWebSocket\("([^"]+)"\)')


def install(environment: Path) -> None:
    if not (environment / "bin/otree").exists():
        venv.create(environment, with_pip=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", REQUIREMENT], check=True)


@contextmanager
def serving(environment: Path, project: Path, people: int) -> Iterator[URL]:
    """Yields the link of a new session, on a new database."""
    shutil.copytree(Path(__file__).with_name("otree_project"), project)
    (project / "_static").mkdir()
    address = claim_address("127.0.0.1", 0)
    server = subprocess.Popen(
        ["otree", "prodserver", f"{address.host}:{address.port}"],
        cwd=project,
        env={"PATH": str(environment / "bin"), "OTREE_PRODUCTION": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # It starts a second process, which must end with it.
        process_group=0,
    )
    try:
        yield _new_session(server, address.local_url, people)
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
        shutil.rmtree(project)


def _new_session(server: subprocess.Popen[bytes], url: str, people: int) -> URL:
    wanted = json.dumps({"session_config_name": "hall", "num_participants": 2 * people}).encode()
    request = Request(f"{url}/api/sessions", wanted, {"Content-Type": "application/json"})
    for _ in range(100):
        with suppress(OSError), build_opener(ProxyHandler({})).open(request) as answer:
            return URL(json.load(answer)["session_wide_url"])
        time.sleep(0.2)
    raise SystemExit(f"oTree did not start. Its exit status is {server.poll()}.")


async def admit(link: URL, as_browser: bool) -> None:
    async with Browser([], as_browser) as browser:
        page = await browser.go(link)
        page = await browser.go(page.url, {"consent": "True"})
        if not (path := SOCKET.search(page.html)):
            raise ConnectionError(f"oTree's consent page led to {page.url}")
        if as_browser:
            socket = await browser.session.ws_connect(link.join(URL(path[1])))
            await socket.close()
