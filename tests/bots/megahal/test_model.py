from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.megahal.lesson import Lesson
from bots.megahal.model import Model
from tests.bots.megahal.brains import PETS, SlowModel, brain_of, table_of, tokens_of

pieces = st.sampled_from(["a ", "b ", "c ", "A, ", "dé ", "it's ", "猫", "!"])
corpora = st.lists(st.lists(pieces, min_size=1, max_size=12).map("".join), max_size=8)
orders = st.integers(1, 6)


def model_of(base, extra=(), order=4):
    brain = brain_of(base, order)
    return Model(brain, brain_of(extra, order, brain.vocabulary) if extra else None)


def grow(model, seeds, keywords, attempts, longest=60):
    random = np.random.default_rng(1)
    return model.grow(model.known(seeds), model.known(keywords), attempts, longest, random)


@given(corpora, orders)
def test_the_counts_are_those_of_the_slow_model(lines, order):
    assert table_of(brain_of(lines, order)) == SlowModel(lines, order).tables


@given(corpora, corpora, orders, orders)
def test_extending_a_brain_equals_training_on_everything(first, second, order, new_order):
    lesson = Lesson(new_order)
    lesson.add_brain(brain_of(first, order))
    lesson.add_lines(second)
    assert table_of(lesson.brain()) == SlowModel(first + second, min(order, new_order)).tables


@given(corpora, corpora, orders)
def test_every_candidate_is_scored_as_one_slow_model_of_both_layers_would(base, extra, order):
    base = [*base, "a b c"]
    slow, found = SlowModel(base + extra, order), grow(model_of(base, extra, order), "a", "ac", 30)
    for index, facts in enumerate(found.facts):
        tokens = [found.vocabulary.spellings[s].casefold() for s in found.symbols(index)]
        assert facts["information"] == pytest.approx(slow.information(tokens, {"a", "c"}))
        assert facts["keywords"] == 1 + 2 * ("c" in tokens)
        ways = [slow.likelihood(tokens, at) for at, token in enumerate(tokens) if token == "a"]
        assert any(way and facts["likelihood"] == pytest.approx(way) for way in ways)


@pytest.mark.parametrize("learned", [0, 20, len(PETS)])
def test_candidates_come_as_often_as_the_slow_model_says(learned):
    attempts, slow = 40_000, SlowModel(PETS)
    found = grow(model_of(PETS[learned:], PETS[:learned]), ["kitchen"], ["kitchen"], attempts)
    counts = Counter(found.text(index) for index in range(len(found)))
    assert counts.total() == attempts
    assert len(counts) > 50
    for text, count in counts.items():
        tokens = tokens_of(text)
        expected = attempts * slow.likelihood(tokens, tokens.index("kitchen"))
        assert abs(count - expected) < 5 * expected**0.5 + 1, text


def test_a_reply_steers_towards_the_keywords_that_it_lacks():
    model = model_of([f"we all like food{n}" for n in range(100)] + ["we all like jam"])
    with_jam = grow(model, ["we"], ["we", "jam"], 2_000).facts["keywords"] == 3
    assert 0.45 < with_jam.mean() < 0.56


def test_a_candidate_that_runs_too_long_is_dropped_not_cut():
    found = grow(model_of(["one two", "one three four five six"]), ["one"], ["one"], 50, longest=5)
    assert {found.text(index) for index in range(len(found))} == {"one two"}


def test_neither_words_nor_counts_stop_at_sixteen_bits():
    model = model_of([f"the w{n} is x{n}" for n in range(70_000)])
    assert model.counts[model.known(["the"])] == 70_000
    assert grow(model, ["x69999"], [], 1).text(0) == "the w69999 is x69999"
