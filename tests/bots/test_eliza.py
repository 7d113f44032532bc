import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import eliza

ELIZA = eliza.load(None, None, {})


def replies(said):
    return " ".join(ELIZA.talk(seed).reply(said) for seed in range(8))


@pytest.mark.parametrize(
    ("said", "echo"),
    [
        ("I think you’re copying my answers", "I am copying your answers"),
        ("Well, I NEED my coffee!", "want your coffee"),
        ("can you help me", "I could help you"),
        ("I like tea, but my sister hates it", "your sister"),
    ],
)
def test_it_turns_the_highest_ranking_clause_round(said, echo):
    assert echo in replies(said)


def test_with_no_keyword_it_comes_back_to_something_said_earlier_once():
    talk = ELIZA.talk(0)
    talk.reply("my bicycle has a puncture")
    assert "your bicycle has a puncture" in talk.reply("zzz")
    assert "bicycle" not in talk.reply("zzz") + ELIZA.talk(0).reply("zzz")


def test_it_uses_every_reply_before_repeating_one():
    talk = ELIZA.talk(3)
    assert len({talk.reply("What time is it?") for _ in range(5)}) == 5


def test_every_reply_in_the_script_has_the_parts_that_it_uses():
    for pattern, said in ELIZA.rules:
        assert all(reply.format("", *["part"] * pattern.groups) for reply in said)


@given(st.text() | st.lists(st.sampled_from(["i", "am", "my", "you", "{1}", "if"])).map(" ".join))
def test_it_always_has_an_answer(said):
    assert ELIZA.talk(0).reply(said).strip()
