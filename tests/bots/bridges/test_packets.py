from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from bots.bridges.packets import pack, unpack

ASCII = st.lists(st.text(st.characters(min_codepoint=32, max_codepoint=126)), min_size=1)


@given(ASCII, st.sampled_from([3, 4]), st.booleans())
def test_packets_come_back_as_they_went(packets, version, binary):
    assert unpack(pack(packets, version, binary), version) == packets


def test_text_is_counted_in_utf_16_units_and_binary_in_bytes():
    assert unpack("3:4😀1:2".encode(), 3) == ["4😀", "2"]
    assert unpack(b"\x00\x05\xff" + "4😀".encode(), 3) == ["4😀"]


@given(st.binary() | st.text("0123:é").map(str.encode))
def test_a_bad_body_raises_only_value_error(body):
    with suppress(ValueError):
        assert sum(map(len, unpack(body, 3))) <= len(body)
