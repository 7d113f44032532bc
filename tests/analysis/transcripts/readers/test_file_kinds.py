"""ZIP files, logs of 2009 in several parts, and encodings."""

import json

import pytest

from bots.errors import UserError
from tests.analysis.transcripts.readers.two_dialogues import (
    BOTH,
    TALKS,
    messages,
    prefixed,
    said_in,
)
from tests.analysis.transcripts.samples import conversations, key_lines, read, zipped


def test_a_zip_gives_its_dialogues_and_names_what_it_left_out():
    files = {"d/10.json": json.dumps(messages(TALKS[1])), "d/9.txt": prefixed(TALKS[0])}
    files |= {"README.md": "Author: Ann\nLicence: MIT", "__MACOSX/d/._9.txt": b"\0\5"}
    files |= {"photo.png": b"\x89PNG\0", "people.csv": "age,town\n3,Ely\n"}
    assert said_in(zipped(files), "all.zip") == BOTH
    assert read(zipped(files)).notes[0] == "No dialogue was found in people.csv and photo.png."
    with pytest.raises(UserError, match=r"zip/bad\.csv, line 2: this row has no speaker"):
        read(zipped(files | {"bad.csv": "speaker,text\n,a\n"}), "all.zip")
    with pytest.raises(UserError, match="damaged"):
        read(zipped(files)[:-30])


def subround(judge, number, side, other, text):
    keys = key_lines(("remote", side, text), judge=judge, two_times=True)
    return f"**Starting subround {number} program P5 human H4 judge {judge} {other}\n{keys}"


@pytest.mark.parametrize("has_other", [True, False])
def test_a_2009_log_keeps_each_judges_sides_across_subrounds(has_other):
    log = (
        "*Starting round 1 program P5 human H4 judge J1 left is H4 right is P5\n"
        "*Starting round 1 program P5 human H4 judge J2 left is P5 right is Human\n"
        + subround("J1", 1, "left", "other is Human" * has_other, "man")
        + subround("J2", 1, "left", "other is P5" * has_other, "bot")
        + subround("J1", 2, "right", "other is P5" * has_other, "bot")
        + subround("J2", 2, "right", "other is Human" * has_other, "man")
    )
    human, program = ("human", ["p:man"]), ("program", ["p:bot"])
    reading = read(log)
    assert (conversations(reading), reading.notes) == ([human, program, program, human], [])
    assert {record.program for record in reading.records} == {"P5"}
    assert (
        "overrules the file, which says that the human is on the left"
        in read(log, left="program").notes[0]
    )


def test_a_guessed_encoding_is_shown_and_can_be_overruled():
    content = "Судья: Какая сегодня погода на улице?\nСобеседник: Идёт сильный дождь".encode(
        "cp1251"
    )
    assert "Windows-1251, which gives “Судья”" in read(content).notes[0]
    assert said_in(content, encoding="koi8-r") != said_in(content)


def test_shift_jis_keeps_its_backslashes_and_tildes():
    text = "審査員: こんにちは~\n相手: はい \\o/\n"
    assert said_in(text.encode("cp932")) == [["j:こんにちは~", "p:はい \\o/"]]
