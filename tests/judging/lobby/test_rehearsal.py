import json

import pytest

from tests.servers import parlour


@pytest.mark.once
def test_a_rehearsed_study_leaves_nobody_waiting_and_loses_nothing(tmp_path, bot_home, monkeypatch):
    monkeypatch.setenv("PARLOUR_BOT_HOME", str(bot_home))
    done = parlour("rehearse", "--open", 6, "--seconds", 2, "--json", home=tmp_path)
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert (tally["left_waiting"], sum(tally["endings"].values())) == (0, 6)
    assert tally["pairings"] >= 4
    assert tally["edits_sent"] == tally["edits_stored"] == tally["edits_delivered"] > 0
