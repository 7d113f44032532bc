import io
from unittest.mock import patch

from hypothesis import example, given
from hypothesis import strategies as st

from contest.files.text import decode_stream, decode_text

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))


@given(texts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@example("J2 013370000000323000 local right \u0cf3\n", "utf-8")
@example("We saved it with charset=windows-1252, Zoë", "utf-8")
def test_unicode_is_never_mistaken_for_a_western_code_page(text, encoding):
    assert decode_text(text.encode(encoding), "f") == text


def test_a_short_western_file_is_read():
    assert decode_text("Zoë’s café\r\n".encode("cp1252"), "f") == "Zoë’s café\n"


@given(
    st.text("aé€😀\r\n", min_size=1, max_size=60),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
    st.sampled_from([12, 14, 16]),
)
def test_a_stream_reads_as_the_whole_file_does(text, encoding, block):
    content = f"\ufeff{text}".encode(encoding)
    with patch("contest.files.text.BLOCK_BYTES", block):
        assert "".join(decode_stream(io.BytesIO(content), "f")) == decode_text(content, "f")
