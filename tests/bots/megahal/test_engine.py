"""The default contestant, on the real corpus."""

import re
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bots.errors import UserError
from bots.megahal import engine, walk
from bots.megahal.brain import save_brain
from bots.megahal.words import words_of
from tests.bots.megahal.brains import PETS, brain_of

TOPICS = "music rain dogs football cheese trains winter books coffee sleep painting money"
QUESTIONS = ["What do you think about {}?", "I was reading about {} today", "{}"]


@pytest.fixture(scope="module")
def bot(bot_home):
    return engine.load(bot_home, bot_home / "entry", {})


def test_two_callers_prepare_it_once(tmp_path, monkeypatch):
    monkeypatch.setattr("bots.corpus.sentences", lambda: PETS)
    shares = []
    with ThreadPoolExecutor(2) as pool:
        [*pool.map(lambda _: engine.prepare(tmp_path, lambda share, _: shares.append(share)), "ab")]
    assert engine.is_prepared(tmp_path)
    assert shares == sorted(set(shares))
    assert shares[-1] == 1


def test_replies_are_of_human_length_in_natural_case_and_on_the_subject(bot):
    talk = bot.talk(5)
    asked = [(topic, form.format(topic)) for form in QUESTIONS for topic in TOPICS.split()]
    said = [talk.reply(question) for _, question in asked]
    lengths = [len(words_of(reply)) for reply in said]
    assert 4 <= statistics.median(lengths) <= 11
    assert len(set(lengths)) >= 5
    assert len(set(said)) == len(said)
    assert not any(reply.isupper() or reply[0].islower() for reply in said)
    assert sum(topic in reply.lower() for (topic, _), reply in zip(asked, said, strict=True)) >= 30


def test_it_greets_only_once(bot):
    for seed in range(6):
        words = words_of(bot.talk(seed).reply("hi"))
        assert sum(word in bot.lists.greetings for word in words) == 1


def test_each_conversation_meets_one_of_the_personas_characters(bot):
    met = set()
    for talk in map(bot.talk, range(12)):
        said = talk.reply("Hi! What's your name?") + talk.reply("how old are you")
        met.add(tuple(re.findall(r"Robin|Sam|Jamie|Alex|\d+", said)))
    assert len(met) > 1
    assert met <= {("Robin", "34"), ("Sam", "27"), ("Jamie", "41"), ("Alex", "30")}


def test_the_default_brain_has_no_word_that_would_give_it_away(bot):
    words = set(bot.brain.vocabulary.numbers)
    assert {"weekend", "pizza", "london"} <= words
    given_away = "byu provo utah campus semester chatbot leaderboard john sarah fuck shit www http"
    assert words.isdisjoint(given_away.split())
    assert not any(re.search(r"\d{3}|@", word) for word in words)


def test_nothing_is_left_to_compile_after_loading(bot, bot_home):
    for rule in ("contestant", "paper"):
        talk = engine.load(bot_home, bot_home / "entry", {"rule": rule}).talk(1)
        assert all(talk.reply(line) for line in ["", "your name?", "zzzz qqqq", "zzzz"])
    assert len(walk.grow.signatures) == 1
    assert walk.grow.targetoptions["nogil"]


def test_a_damaged_default_brain_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setattr("bots.corpus.sentences", lambda: PETS)
    engine.prepare(tmp_path, lambda share, doing: None)
    engine.default_brain(tmp_path).write_bytes(b"ParlourBrain")
    assert engine.load(tmp_path, tmp_path, {}).brain.lines == len(PETS)


def test_an_entry_with_a_brain_of_its_own_needs_no_other(tmp_path):
    save_brain(brain_of(PETS), tmp_path / "own.brain")
    assert "parrot" in engine.load(tmp_path, tmp_path, {"brain": "own.brain"}).talk(1).reply(
        "parrot"
    )
    shutil.move(tmp_path / "own.brain", tmp_path / "lost.brain")
    with pytest.raises(UserError, match="brain is missing"):
        engine.load(tmp_path, tmp_path, {"brain": "own.brain"})


def test_importing_the_engine_loads_no_heavy_library():
    check = "import sys, bots.megahal.engine, bots.megahal.memory; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
