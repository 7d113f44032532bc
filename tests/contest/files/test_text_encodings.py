import io
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bots.errors import UserError
from contest.files.text import decode_stream, decode_text

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))


@given(texts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@example("J2 013370000000323000 local right \u0cf3\n", "utf-8")
@example("We saved it with charset=windows-1252, Zoë", "utf-8")
def test_unicode_is_never_mistaken_for_a_western_code_page(text, encoding):
    assert decode_text(text.encode(encoding), "f") == text


def test_a_short_western_file_is_read():
    assert decode_text("Zoë’s café\r\n".encode("cp1252"), "f") == "Zoë’s café\n"


@given(st.text("aé€😀\r\n", max_size=20), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_a_stream_reads_as_the_whole_file_does_and_stays_open(text, encoding):
    stream = io.BytesIO(content := text.encode(encoding))
    with patch.multiple("contest.files.text", BLOCK_BYTES=3, MAX_WHOLE_BYTES=9):
        assert "".join(decode_stream(stream, "f")) == decode_text(content, "f")
    assert stream.tell() == len(content)


def test_a_large_file_in_another_encoding_is_refused_and_not_garbled():
    with patch("contest.files.text.MAX_WHOLE_BYTES", 3), pytest.raises(UserError, match="as UTF-8"):
        list(decode_stream(io.BytesIO("Un café noir".encode("cp1252")), "f"))
