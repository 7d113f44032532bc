import json

import pytest

from tests.servers import parlour


@pytest.mark.once
def test_a_rehearsal_accounts_for_every_edit_through_a_kill(bot_home, tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_BOT_HOME", str(bot_home))
    result = parlour("rehearse", "--size", 2, "--seconds", 2, "--kills", 1, "--json", home=tmp_path)
    assert result.returncode == 0, result.stderr
    tally = json.loads(result.stdout)
    assert (tally["pairings"], tally["verdicts"], tally["kills"]) == (4, 4, 1)
    assert tally["edits_sent"] == tally["edits_stored"] == tally["edits_delivered"] > 30
    assert not (tmp_path / "parlour.sqlite3").exists()
