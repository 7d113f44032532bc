"""`parlour backup` and `parlour restore` as real processes, some of them killed."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.contest.backup.contents import back_up, everything, fill, members_of, restore
from tests.factories import make_contest, play_round
from tests.servers import BARE, Server, parlour

pytestmark = pytest.mark.django_db(transaction=True)

# The real command, dying without a chance to tidy up when it calls the named function.
DYING = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "contest.site.settings"
django.setup()
from unittest.mock import patch
from contest.site.cli import main
from pathlib import Path
rename = Path.rename
dying = {
    "before the commit": patch("contest.backup.restoring._take_over_jobs", lambda _: os._exit(9)),
    "amid the folders": patch.object(Path, "rename", lambda *a: (rename(*a), os._exit(9))),
}
with dying[sys.argv.pop(1)]:
    main()
"""


def refusal(result):
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.once
def test_a_killed_restore_is_all_or_nothing_and_a_live_server_keeps_it_out(tmp_path):
    fill("First")
    first = back_up(tmp_path / "first.zip")
    fill("Second")
    second = back_up(tmp_path / "second.zip")
    other = tmp_path / "other"
    environment = {"PARLOUR_HOME": str(other), "DATABASE_URL": ""}
    (other / "entries/1").mkdir(parents=True)
    (other / "entries/1/stray").write_text("From another database")
    document = json.loads(parlour("restore", first, "--json", home=other).stdout)
    assert (document["contests"], document["files"]) == (1, 1)
    assert members_of(document["previous"])["entries/1/stray"] == b"From another database"

    def die(moment):
        command = [sys.executable, "-c", DYING, moment, "restore", second]
        assert subprocess.run(command, env=os.environ | environment).returncode == 9

    def contests_and_uploads():
        assert list(other.glob("restoring*")) == []
        with closing(sqlite3.connect(other / "parlour.sqlite3")) as database:
            [[contests]] = database.execute("SELECT count(*) FROM contest_contest")
        return contests, len(list(other.glob("entries/*/*")))

    die("before the commit")
    assert "Saved 1 contest," in parlour("backup", tmp_path / "now.zip", home=other).stdout
    assert contests_and_uploads() == (1, 1)
    die("amid the folders")
    server = Server(*BARE, **environment)
    try:
        assert contests_and_uploads() == (2, 2)
        assert "is in use. Stop every" in refusal(parlour("restore", first, home=other))
    finally:
        server.stop()


@pytest.mark.once
def test_mistakes_get_one_line_and_overwrite_nothing(tmp_path):
    thesis, other = tmp_path / "thesis.txt", tmp_path / "other"
    thesis.write_text("Years of work")
    assert "not a backup. Choose another" in refusal(parlour("backup", thesis, home=other))
    assert "nothing to back up" in refusal(parlour("backup", tmp_path / "b.zip", home=other))
    assert "not a Parlour backup" in refusal(parlour("restore", thesis, home=other))
    (other / "parlour.sqlite3").write_text("Not a database any more. " * 100)
    line = refusal(parlour("restore", back_up(tmp_path / "b.zip"), home=other))
    assert "restore into an empty PARLOUR_HOME" in line
    assert thesis.read_text() == "Years of work"


@pytest.mark.on_postgres
def test_a_contest_moves_from_postgresql_to_sqlite_and_back_unchanged(tmp_path):
    contest = fill()
    saved, other = everything(), tmp_path / "sqlite"
    parlour("restore", back_up(tmp_path / "there.zip"), home=other, check=True)
    parlour("backup", tmp_path / "back.zip", home=other, check=True)
    edits = "tables/judging.edit.jsonl"
    assert members_of(tmp_path / "back.zip")[edits] == members_of(tmp_path / "there.zip")[edits]
    fill("Later contest")
    restore(tmp_path / "back.zip")
    assert everything() == saved
    play_round(later := make_contest(), [(0, "Every sequence carries on")])
    assert later.pk == contest.pk + 1


@pytest.mark.on_postgres
def test_a_database_in_use_from_another_folder_is_not_restored_over(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_HOME", str(tmp_path / "other"))
    line = refusal(parlour("restore", back_up(tmp_path / "b.zip")))
    assert "something else is connected to the database" in line
