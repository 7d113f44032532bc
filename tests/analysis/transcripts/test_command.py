import json

from tests.analysis.transcripts.samples import ROUND
from tests.servers import parlour


def run(folder, text, *options):
    (folder / "log.txt").write_text(text)
    return parlour("transcript", "log.txt", *options, home=folder / "home", cwd=folder)


def test_json_lists_conversations_and_notes_go_to_standard_error(tmp_path):
    result = run(tmp_path, ROUND + "J1 01", "--json", "--no-sentences")
    human, program = json.loads(result.stdout)["conversations"]
    assert (human["partner"], program["partner"]) == ("human", "program")
    assert [(u["speaker"], u["text"], u["pause"]) for u in human["utterances"]] == [
        ("judge", "Hello there", False),
        ("partner", "I am real. Are you?", False),
    ]
    assert "cut off" in result.stderr


def test_it_converts_with_the_chosen_judge_and_without_names(tmp_path):
    result = run(tmp_path, "Ann: a\nBob: b\n", "--judge", "bob", "--to", "text")
    assert "1. Partner: a\n   2. Judge: b" in result.stdout
    assert "Bob" not in result.stdout


def test_a_name_that_is_not_in_the_file_is_refused_in_one_line(tmp_path):
    result = run(tmp_path, "Ann: a\nBob: b\n", "--judge", "Cy")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "parlour: log.txt: no speaker is called “Cy”. The choices: Ann, Bob.\n"
