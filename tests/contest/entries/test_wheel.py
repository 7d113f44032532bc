import html
import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
from io import BytesIO
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from contest.entries import wheel
from tests.factories import make_contest, seats_of

pytestmark = pytest.mark.once


def contents(packed):
    with ZipFile(BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_pages_commands_install_this_very_code_and_take_the_seat(server, tmp_path):
    entry = seats_of(make_contest(draw=False))[2]
    with build_opener(ProxyHandler({})).open(server.url + entry.get_absolute_url()) as answer:
        blocks = re.findall(r'<pre[^>]* id="(\w+)">(.*?)</pre>', answer.read().decode(), re.S)
    shown = {name: html.unescape(text) for name, text in blocks}
    venv.create(home := tmp_path / "env")
    pip = [sys.executable, "-m", "pip", "--isolated", "--python", home / "bin/python"]
    cheaply = ["--no-deps", "--no-index", "--no-compile", "--no-cache-dir"]
    subprocess.run([*pip, *shlex.split(shown["install"])[1:], *cheaply], check=True)
    # Libraries are borrowed, and come after what was installed.
    [packages] = home.glob("lib/*/site-packages")
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    (packages / "libraries.pth").write_text("\n".join(libraries))
    (tmp_path / "my_bot.py").write_text(shown["function"])
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "PARLOUR_HOME": str(tmp_path)}}

    name, *arguments = shlex.split(shown["run"])
    with subprocess.Popen([home / "bin" / name, *arguments], stderr=subprocess.PIPE, **away) as bot:
        news = bot.stderr.readline()
        bot.terminate()
    assert news.startswith(b"Seated")

    script = (
        "import os, sys; os.environ['DJANGO_SETTINGS_MODULE'] = 'contest.site.settings';"
        "from contest.entries import wheel; assert wheel.checkout() is None;"
        "sys.stdout.buffer.write(wheel.wheel())"
    )
    offered_in_turn = contents(subprocess.check_output([home / "bin/python", "-c", script], **away))
    original = contents(wheel.wheel())
    assert offered_in_turn.keys() == original.keys()
    assert all(offered_in_turn[one] == original[one] for one in original if "RECORD" not in one)


@pytest.mark.skipif(not (Path(__file__).parents[3] / ".git").exists(), reason="not a git checkout")
def test_a_checkouts_wheel_holds_the_projects_files_and_no_others(tmp_path):
    ours = dict(wheel.files_of_checkout(wheel.checkout(), "about"))
    assert {"bots/megahal/data/english.swp", "contest/site/templates/base.html"} <= ours.keys()
    assert b"Requires-Dist: Django" in ours["about/METADATA"]

    tracked = subprocess.check_output(["git", "ls-files"], cwd=wheel.checkout(), text=True)
    for name in [*tracked.splitlines(), "bots/.env", "bots/.a.py.swp", "static/db.sqlite3"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for name in ("pyproject.toml", "requirements.txt"):
        shutil.copy(wheel.checkout() / name, tmp_path)
    (tmp_path / "bots/link.py").symlink_to(tmp_path / "manage.py")
    assert dict(wheel.files_of_checkout(tmp_path, "about")).keys() == ours.keys()

    subprocess.run("git init -q && git add -f .", shell=True, cwd=tmp_path, check=True)
    (tmp_path / "bots/somebodys_entry.py").touch()
    assert "bots/somebodys_entry.py" not in dict(wheel.files_of_checkout(tmp_path, "about"))
