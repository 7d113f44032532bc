"""Dialogues as a table: a row a line, an exchange or a conversation."""

import json

import pytest

from bots.errors import UserError
from tests.analysis.transcripts.readers.two_dialogues import (
    BOTH,
    TALKS,
    as_csv,
    messages,
    prefixed,
    said_in,
)
from tests.analysis.transcripts.samples import conversations, read


def lines_table(header, row, order=list):
    cells = [
        {
            "d": d + 1,
            "n": n + 1,
            "all": 4 * d + n,
            "x": n // 2 + 1,
            "text": text,
            "own": 2 * d + n % 2,
        }
        | {"who": ["user", "assistant"][n % 2], "iw": "IW"[n % 2], "name": ["Ann", "Bo"][n % 2]}
        for d, talk in enumerate(TALKS)
        for n, text in enumerate(talk)
    ]
    rows = [[cell.format(**one) for cell in row.split(",")] for one in order(cells)]
    return as_csv([header.split(","), *rows])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("room,username,msg", "r{d},{name},{text}"),
        ("gameId,senderRole,messageText", "{d},{iw},{text}"),
        ("Trial No.,Speaker,Utterance", "{d},{who},{text}"),
        (
            "id,conversation_id,sender_role,timestamp,content",
            "{all},{d}.0,{iw},2025-01-0{d} 10:0{n},{text}",
        ),
        ("id,from,value", "x{d},{who},{text}"),
        ("hit_id,author,body", "h{d},{name},{text}"),
        ("participant_id,role,message", "p{d},{who},{text}"),
        ("user,sender,message", "u{d},{who},{text}"),
        ("chat_id,session_id,role,text", "{d},s{own},{who},{text}"),
        ("chat_id,game_id,role,text", "{all},{d},{who},{text}"),
        ("session,dialogue,role,text", "{d},1,{who},{text}"),
        ("room,round,sender,text", "{d},{x},{name},{text}"),
        ("room,round,sender,text", "{d},{n},{name},{text}"),
        ("room,round,sender,text", "lab,{d},{name},{text}"),
        ("round,role,text", "{x},{who},{text}"),
        ("turn,role,text", "{n},{who},{text}"),
        ("conversation,line,character,dialogue", "{d},{n},{name},{text}"),
        ("room,role,content,model,type", "{d},{who},{text},gpt-4o,text"),
        ("room,role,content,choice,correct", "{d},{who},{text},a,{x}"),
        ("room,role,content,choice", "{d},{who},{text},{x}"),
        ("room,role,content,response_time,correct", "{d},{who},{text},{n},"),
    ],
)
def test_a_table_of_lines_under_any_usual_titles(header, row):
    assert said_in(lines_table(header, row), "f.csv") == BOTH


@pytest.mark.parametrize(
    ("third", "order"),
    [
        (("turn", "{x}"), lambda rows: sorted(rows, key=lambda row: row["iw"])),
        (("turn", "{n}"), lambda rows: rows[3::-1] + rows[:3:-1]),
        (("created_at", "2025-03-01T10:00:0{n}Z"), lambda rows: rows[3::-1] + rows[:3:-1]),
        (("time", "10:0{n}"), lambda rows: sorted(rows, key=lambda row: row["n"])),
    ],
    ids=["by speaker", "backwards", "newest first", "interleaved"],
)
def test_rows_in_another_order(third, order):
    table = lines_table(f"room,role,text,{third[0]}", "{d},{who},{text}," + third[1], order)
    assert said_in(table) == BOTH


def test_an_unknown_column_that_may_divide_the_table_is_asked_about():
    table = lines_table("Gespräch,speaker,text", "{d},{name},{text}")
    with pytest.raises(UserError, match="“Gespräch” may divide it into 2 conversations"):
        said_in(table)
    assert said_in(table, columns=["dialogue=#1"]) == BOTH
    assert said_in(table, columns=["dialogue="]) == [BOTH[0] + BOTH[1]]


def test_columns_can_be_named_in_any_language():
    table = lines_table("Raum,Wer,Was", "{d},{name},Re: {text}").replace("Re: ", "")
    with pytest.raises(UserError, match="--columns"):
        said_in(table, "f.csv")
    assert said_in(table, columns=["speaker=Wer,text=Was,dialogue=Raum"]) == BOTH


def test_a_round_may_count_turns_though_some_have_more_than_one_exchange():
    rows = "1,1,J,a\n1,1,P,b\n1,2,J,c\n1,2,P,d\n1,2,J,e\n1,2,P,f\n1,3,J,g\n1,3,P,h\n"
    assert [len(said) for said in said_in(f"game,round,who,text\n{rows}")] == [8]


def test_a_column_may_say_which_speaker_is_the_bot():
    table = "room,name,is_bot,text\n1,Sam,1,Hi\n1,Ann,0,Tea?\n2,Cy,0,Hey\n2,Di,0,Yo\n"
    assert conversations(read(table)) == [
        ("program", ["p:Hi", "j:Tea?"]),
        ("human", ["j:Hey", "p:Yo"]),
    ]


def test_a_copied_page_has_no_speakers_but_its_own():
    text = "You said:\nA play?\nChatGPT said:\nJudge: Order!\n---\nYou said:\nMore"
    assert said_in(text) == [["j:A play?", "p:Judge: Order! ---", "j:More"]]


def test_one_id_written_in_several_ways_is_one_dialogue():
    table = "room,who,text\n７,J,a\n7,P,b\n7.0,J,c\n7.10,J,d\n7.10,P,e\n7.1,J,f\n7.1,P,g\n"
    assert [len(said) for said in said_in(table)] == [3, 2, 2]


@pytest.mark.parametrize(
    "header",
    [
        "session,prompt,response",
        "chat_id,User,Bot",
        "participant,user_message,bot_response",
        "user,message,reply",
    ],
)
def test_a_row_an_exchange(header):
    rows = [[f"s{d}", *talk[n : n + 2]] for d, talk in enumerate(TALKS) for n in (0, 2)]
    assert said_in(as_csv([header.split(","), *rows])) == BOTH


@pytest.mark.parametrize(
    "cell",
    [
        prefixed,
        lambda talk: prefixed(talk, "IW"),
        lambda talk: prefixed(talk, ("Human", "Assistant"), "\n\n"),
        lambda talk: prefixed(talk, ("User", "Bot"), " | "),
        lambda talk: prefixed(talk, ("Ann", "Bo"), "\\n"),
        lambda talk: json.dumps(messages(talk)),
        lambda talk: repr(messages(talk)),
    ],
)
@pytest.mark.parametrize("header", ["id,conversation", "participant,text", "Nr,Verlauf"])
def test_a_row_a_conversation(header, cell):
    rows = [[d, cell(talk)] for d, talk in enumerate(TALKS)]
    assert said_in(as_csv([header.split(","), *rows]), "f.csv") == BOTH


@pytest.mark.parametrize(
    ("rows", "left", "right"),
    [
        ("Judge,,q Witness_B,,b Witness_A,,a", ["j:q", "p:a"], ["j:q", "p:b"]),
        ("Judge,,q Human,,a Judge,,r Bot,,b", ["j:q", "p:a"], ["j:r", "p:b"]),
        ("A,,a Ann,,q A,,c B,,b", ["p:a", "j:q", "p:c"], ["j:q", "p:b"]),
        ("Bo,Ann,a Ann,Cy,q Ann,Bo,r Cy,Ann,b", ["p:a", "j:r"], ["j:q", "p:b"]),
    ],
)
def test_each_of_two_witnesses_has_a_pane(rows, left, right):
    table = "game,sender,to,text\n" + "".join(f"1,{row}\n" for row in rows.split())
    assert said_in(table, "a.csv") == [left, right]
    assert [pane.side for pane in read(table).records[0].panes] == ["left", "right"]


def test_two_witnesses_share_a_clock_and_a_verdict():
    rows = ["Judge,9:59:50,q", "Human,9:59:55,a", "Judge,10:00:10,r", "Eliza,10:00:11,b"]
    table = "game,verdict,sender,time,text\n" + "".join(f"1,right,{row}\n" for row in rows)
    (game,) = read(table).records
    assert [line.start for pane in game.panes for line in pane.lines] == [0, 5000, 20000, 21000]
    assert (game.program, game.verdict.taken_for_human) == ("Eliza", [False, True])


def test_two_lists_of_messages_each_go_with_their_own_model():
    entry = {"model_a": "Wren", "model_b": "Lark"}
    entry |= {f"conversation_{x}": messages(talk) for x, talk in zip("ab", TALKS, strict=True)}
    assert said_in(json.dumps(entry)) == BOTH
    assert [record.program for record in read(json.dumps(entry)).records] == ["Wren", "Lark"]
