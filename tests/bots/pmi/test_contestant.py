import re
import shutil
import subprocess
import sys

import pytest

from bots.engine import Talk
from bots.megahal import engine as megahal
from bots.pmi import engine
from bots.pmi.contestant import Contestant
from bots.pmi.starter import default_index


class Parrot(Talk):
    finished = False

    def talk(self, seed):
        return self

    def reply(self, said):
        return f"small talk: {said}"

    def finish(self):
        self.finished = True


@pytest.fixture
def talk(world_index):
    return Contestant(world_index.folder, Parrot()).talk(0)


def marks(reply):
    return [int(mark) for mark in re.findall(r"(?<!of )\b\d+", reply)]


def test_it_answers_questions_and_leaves_the_rest_to_the_other_bot(talk):
    assert talk.reply("Hello, how are you?") == "small talk: Hello, how are you?"
    assert "rapid" in talk.reply("Hi\nWhich is closest to quick: drowsy or rapid?")
    assert talk.reply("honey") == "small talk: honey"


def test_a_list_may_come_a_line_at_a_time(talk):
    assert not marks(talk.reply("Rate these tastes from 1 to 100:"))
    assert marks(talk.reply("- honey"))[0] > 70
    assert marks(talk.reply("- slime"))[0] < 30
    assert talk.reply("Thanks!").startswith("small talk")
    assert talk.reply("slime").startswith("small talk")


def test_a_reply_that_is_started_again_answers_all_the_lines(talk):
    talk.reply("Rate these:")
    assert len(marks(talk.reply("Rate these:\nhoney\nslime"))) == 2
    assert len(marks(talk.reply("peaches"))) == 1


def test_choices_may_come_after_the_question(talk):
    talk.reply("Which of these is closest to quick?")
    assert "drowsy" not in talk.reply("a) drowsy")
    assert "rapid" in talk.reply("b) rapid")


def test_what_about_asks_the_same_of_something_else(talk):
    assert marks(talk.reply("Rate a cello for playing a tune, 1 to 100"))[0] > 70
    assert marks(talk.reply("What about a spade?"))[0] < 30
    assert marks(talk.reply("and for digging a trench?"))[0] > 70
    assert talk.reply("What about you?").startswith("small talk")


def test_the_judges_scale_is_remembered(talk):
    talk.reply("Rate slime from 0 to 100")
    assert marks(talk.reply("Now rate honey"))[0] > 70


def test_too_long_a_list_gets_a_persons_answer(talk):
    assert "at a time" in talk.reply("Rate " + ", ".join(f"thing{n}" for n in range(40)))


def test_the_engine_needs_both_the_index_and_megahal(world_index, tmp_path, monkeypatch):
    parrot, prepared = Parrot(), []
    monkeypatch.setattr(megahal, "is_prepared", lambda home: bool(prepared))
    monkeypatch.setattr(megahal, "prepare", lambda home, progress: prepared.append(home))
    monkeypatch.setattr(megahal, "load", lambda home, folder, settings: parrot)
    shutil.copytree(world_index.folder, default_index(tmp_path))
    assert not engine.is_prepared(tmp_path)
    talk = engine.load(tmp_path, tmp_path / "entry", {}).talk(1)
    assert engine.is_prepared(tmp_path)
    assert "honey" in talk.reply("Which is nicer, honey or slime?")
    talk.finish()
    assert parrot.finished


def test_importing_the_engine_loads_no_heavy_library():
    code = "import sys, bots.pmi.engine; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bots.pmi.engine" in modules
    assert not {"numpy", "tantivy", "scipy", "numba", "pyarrow"} & set(modules)
