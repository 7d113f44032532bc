import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.errors import UserError
from bots.megahal.lists import WordLists, parse_list
from bots.megahal.words import in_sentence_case, split, words_of
from tests.bots.megahal.brains import brain_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It’s 'rock'n'roll',  R2D2_x", ["it's", "rock'n'roll", "r2d2", "x"]),
        ("Cafe\u0301 Straße", ["café", "strasse"]),
        ("Привет, мир", ["привет", "мир"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("مَرْحَبًا بك", ["مَرْحَبًا", "بك"]),
        ("我喜欢jazz。", ["我", "喜", "欢", "jazz"]),
        ("\x1b[1;31mred\x1b[0m", ["red"]),
        ("ok ❤️ 👍🏽", ["ok"]),
    ],
)
def test_words_are_found_in_any_script(text, words):
    assert words_of(text) == words


@given(st.text())
def test_splitting_loses_nothing(text):
    assert "".join(split(text)) == text


def test_a_word_is_spelt_as_it_is_inside_sentences():
    lines = ["Then we saw Paris. Then we left", "in Paris", "in paris", "WE LOVE PARIS", "NASA did"]
    assert {"then", "we", "Paris", "love", "NASA"} <= set(brain_of(lines).vocabulary.spellings)


def test_a_reply_gets_its_capitals():
    said = in_sentence_case("well... i think i'm late. éclairs, i.e. cake? yes")
    assert said.startswith("Well... I think I'm late. Éclairs, i.e.")
    assert said.endswith("? Yes")


def test_keywords_are_swapped_then_banned_or_set_aside():
    keywords = WordLists.of({}).keywords("Why is MY dog on the roof?")
    assert keywords == (["dog", "roof"], ["because", "your"])


def test_a_brains_own_list_replaces_only_the_built_in_one_of_its_kind():
    own = {"swp": parse_list("swp", "# Pets\nDOG\tcat\n\ndog  FOX\n", "pets.swp")}
    assert WordLists.of(own).keywords("my dog and the cat") == (["cat", "fox"], ["my"])


def test_a_swap_without_its_second_word_is_refused_by_line():
    with pytest.raises(UserError, match=r"pets\.swp, line 2: a swap is two words"):
        parse_list("swp", "a b\nc\n", "pets.swp")
