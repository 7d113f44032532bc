"""The index against a counter that reads every document, and shares no code with it."""

import re
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.errors import UserError
from bots.pmi.building import build_index
from bots.pmi.index import Index
from tests.bots.pmi.corpora import index_of, no_progress, source

WORDS = "cat Cat CAT cats catalogs catalogue dog Dog not color colour été Été 42".split()  # noqa: SIM905
PATTERNS = ["cat*", "Cat*", "cata*", "colo*r", "dog*", "cat*s", "été*"]


def documents():
    random = Random(1)
    return [
        "".join(
            (random.choice(WORDS) if random.random() < density else "x")
            + random.choice([" ", " ", ", ", "-", "_", "'", "\n", " — "])
            for _ in range(random.randint(1, 40))
        )
        for density in (0.1, 0.25, 0.8)
        for _ in range(80)
    ]


TOKENS = [re.findall(r"[^\W_]+", text) for text in documents()]


@cache
def fits(pattern, token):
    token = token.lower() if pattern == pattern.lower() else token
    return bool(re.fullmatch(pattern.replace("*", ".{0,5}"), token))


def spans(phrases, tokens):
    return [
        (start, start + len(phrase) - 1)
        for phrase in phrases
        for start in range(len(tokens) - len(phrase) + 1)
        if fits(phrase[0], tokens[start]) and all(map(fits, phrase, tokens[start:]))
    ]


def matching(holds):
    return {n for n, tokens in enumerate(TOKENS) if holds(tokens)}


def written(phrases):
    return "(" + " OR ".join(" ".join(phrase) for phrase in phrases) + ")"


def found(phrases):
    return written(phrases), matching(lambda tokens: spans(phrases, tokens))


def near(left, right):
    def holds(tokens):
        others = spans(right, tokens)
        return any(
            1 <= max(a[0], b[0]) - min(a[1], b[1]) <= 10
            for a in spans(left, tokens)
            for b in others
        )

    return f"{written(left)} NEAR {written(right)}", matching(holds)


def joined(left, operator, right):
    combine = {"AND": set.intersection, "OR": set.union, "AND NOT": set.difference}[operator]
    return f"({left[0]}) {operator} ({right[0]})", combine(left[1], right[1])


word = st.sampled_from([*WORDS, *PATTERNS, "x", "absent"])
operands = st.lists(st.lists(word, min_size=1, max_size=3), min_size=1, max_size=2)
single = word.map(lambda each: [[each]])
nears = st.builds(near, single | operands, single | operands)
queries = st.recursive(
    operands.map(found) | nears,
    lambda inner: st.builds(joined, inner, st.sampled_from(["AND", "OR", "AND NOT"]), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Built in two steps, so that it has two shards."""
    folder, texts = tmp_path_factory.mktemp("index"), documents()
    index_of(folder, texts[::2])
    build_index(folder, [source(texts[1::2], "the rest")], no_progress)
    return Index(folder)


@settings(max_examples=120)
@given(queries)
def test_any_query_counts_what_brute_force_counts(index, query):
    assert index.hits(query[0]) == len(query[1])


def test_each_pair_of_words_is_near_as_often_as_brute_force_says(index):
    words = ["cat", "Cat", "cats", "dog", "not", "cat*", "Cat*", "x"]
    expected = dict(near([[a]], [[b]]) for a in words for b in words)
    assert {query: index.hits(query) for query in expected} == {
        query: len(matches) for query, matches in expected.items()
    }


@pytest.mark.parametrize("pattern", ["cat**", "col*o*", "cat*l*g*", "cat*s*"])
def test_several_stars_in_a_word_count_as_brute_force_does(index, pattern):
    for query, matches in (found([[pattern]]), near([[pattern]], [["dog"]])):
        assert index.hits(query) == len(matches)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    gap = " x" * 9
    texts = [
        f"ten{gap} apart",
        f"eleven{gap} x apart",
        f"red wine{gap} blue cheese",
        "alone",
        "bread AND butter",
        "cafe\u0301 society",
        "Straße in İzmir ΟΔΟΣ",
        "a \ud83d half",
        "long" + "o" * 300,
    ]
    return index_of(tmp_path_factory.mktemp("examples"), texts)


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("ten NEAR apart", 1),
        ("apart NEAR ten", 1),
        ("eleven NEAR apart", 0),
        ("blue cheese NEAR red wine", 1),
        ("red NEAR cheese", 0),
        ("alone NEAR alone", 0),
        ("red wine NEAR wine", 0),
        ("ten OR eleven AND absent", 1),
        ("apart AND NOT ten NEAR x", 1),
        ("bread and butter", 1),
        ("“bread AND butter”", 1),
        ("café", 1),
        ("straße in İzmir", 1),
        ("ΟΔΟΣ", 1),
        ("a half", 1),
        ("long" + "o" * 300, 1),
        ("long*", 0),
    ],
)
def test_the_edges_of_the_language(examples, query, hits):
    assert examples.hits(query) == hits


def test_a_query_that_would_take_too_long_is_refused(examples):
    side = "(" + " OR ".join(f"a{n} b" for n in range(30)) + ")"
    with pytest.raises(UserError, match="too many phrases"):
        examples.hits(f"{side} NEAR {side}")


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["(", ")", '"', " AND ", " OR ", " NOT ", " NEAR ", "*", "ten", " "])
        | st.text(max_size=3)
    )
)
def test_any_text_gives_a_count_or_a_message(examples, pieces):
    try:
        assert 0 <= examples.hits("".join(pieces)) <= examples.manifest.documents
    except UserError as error:
        assert str(error).startswith("The query")
