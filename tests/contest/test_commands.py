import pytest

from tests.servers import parlour


@pytest.mark.parametrize("arguments", [["serve", "--port", "eighty"], ["megahal", "train"]])
def test_a_mistyped_command_gets_one_line(arguments):
    result = parlour(*arguments)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert f"See parlour {arguments[0]} --help" in result.stderr


def test_text_that_the_terminal_cannot_show_is_no_crash(tmp_path, monkeypatch):
    (tmp_path / "chat.txt").write_text("Judge: Where?\nProgram: Łódź\n", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "??d?" in parlour("transcript", tmp_path / "chat.txt").stdout
