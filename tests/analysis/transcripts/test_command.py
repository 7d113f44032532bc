import json
from pathlib import Path

import pytest
from django.core.management import execute_from_command_line

from tests.analysis.transcripts.samples import ROUND
from tests.servers import parlour


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In this process. Returns what was printed."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        Path("log.txt").write_text(text)
        execute_from_command_line(["parlour", "transcript", "log.txt", *options])
        return capsys.readouterr().out

    return run


def test_json_lists_conversations_and_notes_go_to_standard_error(tmp_path):
    (log := tmp_path / "log.txt").write_text(ROUND + "J1 01")
    result = parlour("transcript", str(log), "--json", "--no-sentences", home=tmp_path / "home")
    human, program = json.loads(result.stdout)["conversations"]
    assert (human["partner"], program["partner"]) == ("human", "program")
    assert [(u["speaker"], u["text"], u["pause"]) for u in human["utterances"]] == [
        ("judge", "Hello there", False),
        ("partner", "I am real. Are you?", False),
    ]
    assert "cut off" in result.stderr


def test_it_converts_with_the_chosen_judge_and_without_names(run):
    printed = run("Ann: a\nBob: b\n", "--judge", "bob", "--to", "text")
    assert "1. Partner: a\n   2. Judge: b" in printed
    assert "Bob" not in printed


def test_a_name_that_is_not_in_the_file_is_refused_in_one_line(run):
    with pytest.raises(SystemExit) as refusal:
        run("Ann: a\nBob: b\n", "--judge", "Cy")
    assert (
        refusal.value.code == "parlour: log.txt: no speaker is called “Cy”. The choices: Ann, Bob."
    )
