"""Dialogues as JSON."""

import json

import pytest

from tests.analysis.transcripts.readers.two_dialogues import (
    BOTH,
    TALKS,
    messages,
    prefixed,
    said_in,
)


def chatgpt_tree(talk):
    nodes = {"root": {"message": None, "parent": None}}
    for n, text in enumerate(talk):
        message = {"author": {"role": ["user", "assistant"][n % 2]}, "content": {"parts": [text]}}
        nodes[str(n)] = {"message": message, "parent": str(n - 1) if n else "root"}
    return {"title": "T", "mapping": nodes | {"edited": nodes["1"]}, "current_node": "3"}


PROMPT = {"role": "system", "content": "Be brief."}


TOOL = [
    {"role": "assistant", "content": None, "tool_calls": [{}]},
    {"role": "tool", "content": "9", "tool_call_id": "t"},
]


@pytest.mark.parametrize(
    "entry",
    [
        lambda talk: {"messages": [PROMPT, *messages(talk), *TOOL], "metadata": {"model": "m1"}},
        lambda talk: {"messages": messages(talk, wrap=lambda x: [{"type": "text", "text": x}])},
        lambda talk: {
            "id": "a",
            "conversations": messages(talk, ("from", "value"), ("human", "gpt")),
        },
        lambda talk: {
            "contents": messages(
                talk, ("role", "parts"), ("user", "model"), lambda x: [{"text": x}]
            )
        },
        lambda talk: {
            "turns": messages(talk, ("speaker", "text"), ("Ann", "Bo")),
            "user": "u",
            "text": "t",
        },
        lambda talk: {
            "messages": [
                {"type": "service", "actor": "Bo", "text": ""},
                *messages(talk, ("from", "text"), ("Ann", "Bo")),
            ]
        },
        lambda talk: {
            "messages": messages(talk, ("author", "content"), ({"name": "Ann"}, {"name": "Bo"}))
        },
        lambda talk: {"id": talk[0], "transcript": prefixed(talk)},
        lambda talk: {"text": prefixed(talk, ("Human", "Assistant"), "\n\n")},
        messages,
        chatgpt_tree,
    ],
)
@pytest.mark.parametrize(
    "dump",
    [
        lambda entries: json.dumps(entries, indent=2),
        lambda entries: "".join(json.dumps(one) + "\n" for one in entries),
        lambda entries: json.dumps({"version": 1, "data": entries}),
    ],
    ids=["list", "lines", "wrapped"],
)
def test_chat_json(entry, dump):
    assert said_in(dump([entry(talk) for talk in TALKS])) == BOTH


def test_json_with_a_message_a_line_or_one_bare_list():
    flat = [one | {"room": d} for d, talk in enumerate(TALKS) for one in [PROMPT, *messages(talk)]]
    assert said_in("\n".join(map(json.dumps, flat))) == BOTH
    assert said_in(json.dumps({"messages": flat})) == BOTH
    assert said_in(json.dumps([PROMPT, *TOOL, *messages(TALKS[0])])) == BOTH[:1]


def test_a_system_is_the_program_only_where_nobody_else_answers():
    assert said_in("role,text\nsystem,Hi\nuser,Tea?\nsystem,No") == [["p:Hi", "j:Tea?", "p:No"]]
    assert said_in("System: Be brief.\nUser: Tea?\nAssistant: No") == [["j:Tea?", "p:No"]]
    table = (
        "room,role,text\n1,system,Be brief\n1,user,a\n1,assistant,b\n2,system,Be brief\n2,user,c"
    )
    assert said_in(table) == [["j:a", "p:b"], ["j:c"]]
