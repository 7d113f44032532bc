import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.engine import BUILT_INS
from bots.stand_in.talk import StandInTalk, _script


def replies(*lines, seed=1):
    talk = StandInTalk(seed)
    return [talk.reply(line).lower() for line in lines]


def test_it_is_a_built_in_that_needs_no_preparing_and_can_open_a_conversation(tmp_path):
    engine = BUILT_INS["stand-in"]
    assert engine.is_prepared(tmp_path)
    assert re.match("h(i|ello)", engine.load(tmp_path, tmp_path, {}).talk(1).reply("").lower())


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is twenty-one plus 4?", "25"),
        ("whats 7x8", "56"),
        ("12 - 20 = ?", "-8"),
        ("What is 1/0?", "calculator|pen|head"),
        ("what is 2 + 3 * 4", "calculator|pen|head"),
        ("what is 1.5 + 2", "calculator|pen|head"),
        ("34957 + 70764", "calculator|pen|head"),
        ("Which is bigger, a cat or a house?", "house"),
        ("Which is smaller: the moon or an egg?", "egg"),
        ("Tea or coffee?", "tea|coffee"),
        ("Do you prefer red wine or white wine?", "white wine"),
        ("Are you a human or a computer?", "human|person"),
        ("HOW OLD R U", r"\d\d"),
        ("I’m Dana. What’s my name?", "dana"),
        ("Hello\nhow old are you", r"^h.*\d\d"),
    ],
)
def test_it_answers_what_judges_ask(question, answer):
    for seed in range(10):
        assert re.search(answer, replies(question, seed=seed)[0])


def test_it_keeps_its_story_straight_and_each_conversation_has_its_own():
    ages = set()
    for seed in range(20):
        [age] = set(re.findall(r"\d+", " ".join(replies(*["How old are you?"] * 3, seed=seed))))
        ages.add(age)
    assert len(ages) > 2


def test_a_follow_up_stays_on_the_topic():
    assert re.search("most days|fell into", replies("What do you do?", "Do you like it?")[1])


@pytest.mark.parametrize("line", ["Where do you live?", "The bus was late.", "What is a quark?"])
def test_it_does_not_repeat_itself(line):
    assert len(set(replies(*[line] * 7))) == 7


def test_it_never_runs_out_of_things_to_say():
    said = replies(*["What is a quark?"] * 50)
    assert all(one != other for one, other in pairwise(said))


def test_every_blank_in_the_script_can_be_filled():
    facts = StandInTalk(1)._facts | {"judge": "Dana", "answer": "4"}
    lists = [topic.get(part, []) for topic in _script()["topic"] for part in ("say", "more", "ask")]
    for lines in [*lists, *_script()["stock"].values()]:
        assert all("{" not in line.format(**facts) for line in lines)
    assert set(_script()["kinds"]) <= set(_script()["stock"])


@given(st.lists(st.text() | st.text("0123456789+-x/ or?.{}²"), max_size=5), st.integers())
def test_anything_gets_a_reply_and_a_seed_repeats_it(lines, seed):
    assert all(replies(*lines, seed=seed))
    assert replies(*lines, seed=seed) == replies(*lines, seed=seed)
