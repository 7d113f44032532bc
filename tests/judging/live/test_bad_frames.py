import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from bots.protocol import MAX_FRAME_CHARS, MAX_LINE_CHARS, SeatFrame
from judging.live.connection import parse
from judging.live.limits import BURST_KEYS, RefusedFrame
from judging.models import Edit
from tests.servers import on_each_web_server

EDIT = '{"type":"edit","conversation":"KEY","time":1,%s}'
BAD_FRAMES = {
    "not JSON": "malformed",
    "[]": "malformed",
    "[" * 5_000: "malformed",
    '{"type":"shout"}': "malformed",
    '{"type":"hello","version":1,"time":1}': "malformed",
    EDIT % '"seq":1': "malformed",
    EDIT % '"seq":"1","at":0': "malformed",
    EDIT % '"seq":1,"at":-1': "malformed",
    EDIT % '"seq":1e99,"at":0': "malformed",
    EDIT % '"seq":1,"at":0,"text":"\\ud800"': "malformed",
    EDIT % '"seq":1,"at":0,"text":"\\u0000"': "bad_text",
    EDIT % '"seq":1,"at":0,"text":"a\\nb"': "bad_text",
    EDIT % '"seq":0,"at":0,"text":"a"': "out_of_order",
    EDIT % '"seq":2,"at":0,"text":"a"': "out_of_order",
    EDIT % '"seq":1,"at":1,"text":"a"': "bad_position",
    EDIT % '"seq":1,"at":0,"deleted":1': "bad_position",
    EDIT % f'"seq":1,"at":0,"text":"{"a" * (MAX_LINE_CHARS + 1)}"': "line_too_long",
    '{"type":"end_line","conversation":"other","seq":1,"time":1}': "unknown_conversation",
}


@on_each_web_server
def test_a_bad_frame_is_explained_and_the_conversation_goes_on(server, running, sit):
    game = running()
    judge, human = sit(server, game.judge), sit(server, game.human)
    for frame, code in [*BAD_FRAMES.items(), (b"binary", "malformed")]:
        human.connection.send(frame.replace("KEY", game.key) if isinstance(frame, str) else frame)
        error = human.next()
        assert (error["type"], error["code"]) == ("error", code), frame
        assert error["message"]
    human.type(game.key, "k")
    assert judge.next()["key"] == "k"
    assert Edit.objects.count() == 1


@pytest.mark.parametrize(
    "first", ["?", '{"type":"hello","version":2,"time":1}', EDIT % '"seq":1,"at":0']
)
@on_each_web_server
def test_a_socket_must_begin_with_a_hello_of_our_version(server, running, open_socket, first):
    socket = open_socket(server, running().human, hello=False)
    socket.connection.send(first)
    assert '"version": 1' in socket.next()["message"]
    assert socket.close_code() == 4400


@on_each_web_server
def test_an_oversized_frame_is_refused_with_the_limit(server, running, sit):
    human = sit(server, running().human)
    human.connection.send("x" * (MAX_FRAME_CHARS + 1))
    assert f"{MAX_FRAME_CHARS:,}" in human.next()["message"]
    assert human.close_code() == 4413


@pytest.mark.parametrize("keys_an_edit", [1, 1_000])
@on_each_web_server
def test_a_flood_closes_that_seat_and_no_other(server, running, sit, open_socket, keys_an_edit):
    game, other = running(), running()
    flooder = sit(server, game.human, max_queue=None)
    judge, human = sit(server, other.judge), sit(server, other.human)
    with suppress(ConnectionClosed):
        for _ in range(2 * BURST_KEYS // keys_an_edit):
            flooder.edit(game.key, 0, "x" * keys_an_edit)
            flooder.edit(game.key, 0, "", deleted=keys_an_edit)
    human.type(other.key, "hi")
    assert judge.keys(2) == ["h", "i"]
    assert flooder.close_code() == 4429


@on_each_web_server
def test_another_site_cannot_open_a_seat_from_a_browser(server, running, sit, open_socket):
    game = running()
    with pytest.raises(InvalidStatus):
        open_socket(server, game.human, origin="http://elsewhere.test")
    assert sit(server, game.human, origin=server.url).opened


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
fields = st.sampled_from(["conversation", "seq", "time", "at", "text", "version", "cursors", "id"])
frames = st.builds(
    lambda kind, rest: json.dumps({"type": kind} | rest),
    st.sampled_from(["hello", "edit", "end_line", "pong"]),
    st.dictionaries(fields, values),
)


@given(frames | st.text(st.characters()))
def test_any_text_is_either_a_frame_or_a_refusal(text):
    try:
        assert isinstance(parse(text), SeatFrame)
    except RefusedFrame as refusal:
        assert str(refusal)


def test_a_cursor_that_no_database_could_look_up_is_refused(server, running, open_socket):
    assert open_socket(server, running().human, cursors={"a\0": 0}).close_code() == 4400


def test_editing_the_start_of_a_long_message_is_no_flood(server, running, sit):
    game = running(whole_messages=True)
    judge, human = sit(server, game.judge), sit(server, game.human)
    human.edit(game.key, 0, "x" * 500)
    for at in range(40):
        human.edit(game.key, at, "y")
    human.write("end_line", game.key)
    assert judge.expect("message")["text"] == "y" * 40 + "x" * 500
