from hypothesis import example, given
from hypothesis import strategies as st

from contest.files.text import decode_text

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))


@given(texts, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@example("J2 013370000000323000 local right \u0cf3\n", "utf-8")
@example("We saved it with charset=windows-1252, Zoë", "utf-8")
def test_unicode_is_never_mistaken_for_a_western_code_page(text, encoding):
    assert decode_text(text.encode(encoding), "f") == text


def test_a_short_western_file_is_read():
    assert decode_text("Zoë’s café\r\n".encode("cp1252"), "f") == "Zoë’s café\n"
