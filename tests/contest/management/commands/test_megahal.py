import io
import json
import os
import subprocess
from threading import Thread

import pytest
from django.core.management import call_command

from bots.errors import UserError
from bots.megahal.brain import open_brain, save_brain
from contest.serving.children import PARLOUR
from tests.bots.megahal.brains import PETS, SlowModel, brain_of, table_of


@pytest.fixture
def brain(tmp_path):
    save_brain(brain_of(PETS), tmp_path / "pets.brain")
    return tmp_path / "pets.brain"


def train(*paths):
    call_command("megahal", "train", "--json", *map(str, paths))


def test_train_builds_a_brain_then_extends_it(tmp_path, capsys):
    (first := tmp_path / "a.trn").write_text("# A comment\r\nUn café noir\r\n\r\n", "utf-16")
    (second := tmp_path / "b.brn").write_bytes(SlowModel(PETS, 5).as_classic_file(8))
    train(path := tmp_path / "new.brain", first)
    train(path, second)
    report = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (report["lines_learned"], report["lines"]) == (len(PETS), len(PETS) + 1)
    assert table_of(open_brain(path)) == SlowModel(["Un café noir", *PETS]).tables


def test_train_learns_all_of_a_pipe_and_leaves_only_the_brain(tmp_path, capsys):
    (folder := tmp_path / "mine").mkdir()
    text = "".join(f"This is line {number}\n" for number in range(2000))
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_text, args=[text], daemon=True).start()
    train(folder / "a.brain", pipe)
    assert json.loads(capsys.readouterr().out)["lines"] == 2000
    assert list(folder.iterdir()) == [folder / "a.brain"]


def test_train_with_its_arguments_swapped_destroys_nothing(tmp_path, brain):
    (text := tmp_path / "novel.txt").write_text("My only copy")
    with pytest.raises(UserError, match=r"novel\.txt: this is not a brain"):
        train(text, brain)
    assert text.read_text() == "My only copy"


def test_a_bad_file_is_named_and_leaves_the_brain_as_it_was(tmp_path, brain):
    (cut := tmp_path / "cut.brn").write_bytes(SlowModel(PETS).as_classic_file(4)[:900])
    before = brain.read_bytes()
    with pytest.raises(UserError, match=r"cut\.brn: this MegaHAL brain is truncated"):
        train(brain, cut)
    assert brain.read_bytes() == before


def test_chat_answers_each_line_as_it_comes_and_a_seed_repeats_it(brain, monkeypatch, capsys):
    arguments = ["megahal", "chat", "--brain", str(brain), "--seed", "3"]
    lines, said = ["my dog\n", "\n", "the parrot\n"], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*PARLOUR, *arguments], env=os.environ, **pipes) as chat:
        for line in lines:
            chat.stdin.write(line)
            said.append(chat.stdout.readline().strip())
    assert all(said)
    assert "parrot" in said[2]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("".join(lines).encode())))
    call_command(*arguments, "--json")
    assert json.loads(capsys.readouterr().out) == {"seed": 3, "replies": said}
