import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.ports import free_port, is_listening
from tests.services import wait_until


@pytest.mark.once
def test_the_application_runs_unchanged_under_uvicorn(running, sit, monkeypatch):
    game, port = running(), free_port()
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "contest.site.settings")
    command = [sys.executable, "-m", "uvicorn", "contest.site.asgi:application"]
    with subprocess.Popen([*command, "--port", str(port)]) as process:
        try:
            wait_until(lambda: is_listening(port))
            server = SimpleNamespace(url=f"http://127.0.0.1:{port}")
            judge, human = sit(server, game.judge), sit(server, game.human)
            human.type(game.key, "hé\n")
            assert judge.keys(3) == ["h", "é", "Return"]
            human.expect("ack", seq=3)
        finally:
            process.kill()
