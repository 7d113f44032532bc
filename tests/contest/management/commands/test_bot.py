import json
import re
from pathlib import Path

import pytest

from bots.errors import UserError
from bots.terminal import checked_link
from tests.servers import parlour

DOCS = Path(__file__).parents[4] / "docs" / "entrant.md"


@pytest.mark.once
def test_the_documented_bot_plays_a_rehearsal_as_its_guest(tmp_path, bot_home, monkeypatch):
    monkeypatch.setenv("PARLOUR_BOT_HOME", str(bot_home))
    source = re.search(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]
    # A person's pace is drawn at random, and may outlast a round this short.
    hurry = "import asyncio, bots.player\nbots.player._sleep_until = lambda _: asyncio.sleep(0)"
    (tmp_path / "my_bot.py").write_text(source + hurry)
    guest = "parlour bot run my_bot.py:reply {link}"
    options = ["--size", 1, "--seconds", 3, "--guest", guest, "--json"]
    done = parlour("rehearse", *options, home=tmp_path / "home", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["guest_lines"][0].startswith("Hello! A bit")


def test_a_link_that_will_not_do_is_refused_with_the_cause(server):
    with pytest.raises(UserError, match="should look like"):
        checked_link(server.url)
    with pytest.raises(UserError, match="does not work"):
        checked_link(f"{server.url}/seat/revoked/")
